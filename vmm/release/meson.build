controller_sources += files('audit.c', 'decision.c', 'package.c', 'policy.c', 'results.c',
  'rulings.c', 'signature.c', 'tree.c', 'witness.c')
