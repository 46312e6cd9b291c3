test_programs += {
  'name': 'libvirt',
  'sources': files('test-libvirt.c'),
  'dependencies': [puppet],
  'depends': system_depends,
}
