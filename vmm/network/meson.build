controller_sources += files('capture.c', 'network.c')
controller_dependencies += dependency('libpcap', include_type: 'system')
