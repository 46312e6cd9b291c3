controller_sources += files('error.c', 'files.c', 'hex.c', 'json.c',
  'suggest.c', 'yaml-edit.c', 'yaml-load.c', 'yaml-tree.c')
