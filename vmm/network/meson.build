controller_sources += files('capture.c')
controller_dependencies += dependency('libpcap', include_type: 'system')
