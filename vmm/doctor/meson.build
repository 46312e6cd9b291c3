controller_sources += files('examination.c')
