subdir('patterns')

controller_sources += files(
  'device.c',
  'entries.c',
  'expression.c',
  'keys.c',
  'loader.c',
  'operand.c',
  'part-keys.c',
  'parts.c',
  'patient.c',
  'pattern.c',
  'pins.c',
  'scenario.c',
  'settings.c',
  'steps.c',
  'tokens.c',
  'units.c',
  'values.c',
  'variables.c',
  'vary.c',
  'wiring.c',
)
