# The table is in images/meson.build. Meson puts a file only in the folder that declares it.
foreach target : targets
  firmware_images += custom_target(kwargs: target, install: true,
    install_dir: images_folder / name, install_mode: 'rw-r--r--')
endforeach

# Updates are the good build with another version, in tenths, and without its boot loader.
pack_update = executable('pack-update', meson.project_source_root() / 'tools' / 'pack-update.c',
  include_directories: root, dependencies: glib)
foreach version, updates : {
    '9': {'update-older': 'whole'},
    '11': {'update': 'whole', 'update-altered': 'altered', 'update-cut': 'cut'}}
  program = custom_target(kwargs: targets[0] + {'output': 'version-' + version + '.elf',
    'command': [firmware_link, '-Wl,--defsym=firmware_version=' + version, '-T', script]})
  image = custom_target(input: program, output: 'version-' + version + '.bin',
    command: [arm_objcopy, '-O', 'binary', '-R', '.boot', '@INPUT@', '@OUTPUT@'])
  foreach update, form : updates
    firmware_images += custom_target(input: image, output: update + '.bin',
      command: [pack_update, '@INPUT@', version, form, '@OUTPUT@'], install: true,
      install_dir: images_folder / name, install_mode: 'rw-r--r--')
  endforeach
endforeach
