manikin: 1
name: A pressure of $level is shown as it is
covers: [REQ-14, HAZ-3]
tags: [class-05, occlusion]
device: device.yaml
vary:
  level: [0mmHg, 257mmHg, 513mmHg, 1025mmHg, 1240mmHg]   # past each power of two, and both ends
steps:
  - set: {tube.back_pressure: $level}
  - {expect: abs(shown_pressure - $level) <= 2mmHg, within: 1.2s}
