manikin: 1
name: An unplugged thermometer is reported as missing, and lights the alarm
tags: [missing-data]
device: device.yaml
steps:
  - set: {skin.temperature: 38.5degC}
  - {expect: abs(recorded_skin - 38.5) <= 0.1, within: 20s}
  - snapshot: booted
  - expect: not alarm
  - {inject: unplug, into: skin}
  - {expect: alarm and missing(shown_skin), within: 1.5s}
  - {expect: missing(recorded_skin), within: 2s}
  - set: {skin.temperature: 36.5degC}
  - {clear: unplug, from: skin}
  - {expect: not alarm and abs(recorded_skin - 36.5) <= 0.1, within: 4s}
