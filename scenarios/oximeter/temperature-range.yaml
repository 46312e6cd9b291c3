manikin: 1
name: A thermometer code of $code is never shown as a plausible temperature
covers: [REQ-3, HAZ-1]
tags: [class-05, measurement]
device: device.yaml
vary:
  code: [0x3200, 0x7fff, -0x8000]   # 100 degrees, and the rails
checks:
  - never: abs(shown_temperature - skin.temperature) > 0.3
steps:
  - {expect: not missing(shown_temperature), within: 2.1s}
  - {inject: raw-codes, into: skin, code: $code}
  - {expect: missing(shown_temperature) and alarm_led, within: 6s}
