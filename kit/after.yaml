manikin: 1
name: High pressure raises the alarm, but not at its first sample
device: ../scenarios/infusion-pump/device.yaml
steps:
  - wait: 200ms
  - press: key.rate
  - press: key.9
  - press: key.enter
  - press: key.volume
  - press: key.5
  - press: key.enter
  - press: key.start
  - set: {tube.back_pressure: 600mmHg}
  - {expect: alarm_led, after: 100ms, within: 500ms}
