# Only its header: library.c loads the library when a command asks for it.
controller_dependencies += dependency('libvirt', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)
controller_sources += files('domain.c', 'embedded.c', 'hypervisor.c', 'library.c')
