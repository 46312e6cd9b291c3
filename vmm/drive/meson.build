controller_sources += files('exchange.c', 'needs.c', 'request.c', 'take.c')
