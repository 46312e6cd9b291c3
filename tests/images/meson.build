test_programs += {
  'name': 'images-sha256',
  'sources': files('test-sha256.c', '../../images/infusion-pump/sha256.c'),
  'dependencies': [glib, declare_dependency(include_directories: [root, include_directories('../../images')])],
}
