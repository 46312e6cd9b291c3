controller_sources += files('record.c')
