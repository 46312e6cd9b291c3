cmocka = dependency('cmocka', include_type: 'system')

# Real recordings are no part of the project. Tests that need them report a skip without them.
test_environment = environment({
  'MANIKIN_SOURCE': meson.project_source_root(),
  'MANIKIN_BUILD': meson.project_build_root(),
  'MANIKIN_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
})

# Each folder adds rows of {'name':, 'sources':, 'dependencies':}, and 'depends': if it needs
# firmware to be built.
test_programs = []
subdir('board')
subdir('chips')
subdir('peripherals')
subdir('parts')
subdir('recordings')
subdir('firmware')
subdir('images')
subdir('scenario')
subdir('checks')
subdir('system')
subdir('hospital')
subdir('cli')
subdir('faults')
subdir('replay')
subdir('explore')
subdir('libvirt')
subdir('release')
subdir('benchmark')

foreach program : test_programs
  test(program['name'],
    executable('test-' + program['name'], program['sources'],
      dependencies: [cmocka, program['dependencies']]),
    depends: program.get('depends', []),
    env: test_environment,
    timeout: 240)
endforeach
