seccomp = dependency('libseccomp', include_type: 'system')
confinement = declare_dependency(
  link_with: static_library('confinement', 'drill.c', 'seal.c',
    include_directories: root,
    dependencies: [glib, seccomp]),
  include_directories: root,
  dependencies: [glib, seccomp])
