controller_sources += files('bus-log.c', 'cells.c', 'export.c', 'table.c', 'vcd.c')
