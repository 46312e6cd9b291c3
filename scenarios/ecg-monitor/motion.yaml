manikin: 1
name: Motion that swamps the beats is flagged, and never counted
covers: [REQ-12, HAZ-3]
tags: [class-26, accuracy]
device: device.yaml
checks:
  - never: abs(shown_rate - ecg.heart_rate) > 0.1 * ecg.heart_rate
steps:
  - {expect: not missing(shown_rate), within: 7s}
  - set: {ecg.motion: 3mV}
  - {expect: missing(shown_rate) and alarm_led, within: 10s}
  - {receive: 'ALARM artefact', from: console, within: 100ms}
  - set: {ecg.motion: 0mV}
  - {expect: not missing(shown_rate) and not alarm_led, within: 12s}
