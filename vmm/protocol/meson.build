protocol_sources = files('channel.c', 'handover.c')
controller_sources += protocol_sources
