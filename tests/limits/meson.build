test_programs += {
  'name': 'limits',
  'sources': files('test-limits.c'),
  'dependencies': [puppet],
  'depends': system_depends,
}
