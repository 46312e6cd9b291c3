model_sources += files('ecg.c', 'motion.c', 'pulse.c')
