manikin: 1
name: A pressure signal of $reading, out of range, stops the pump
covers: [REQ-10, HAZ-3, HAZ-5]
tags: [class-12, technical, alarms]
device: device.yaml
vary:
  reading: [-250mmHg, 1400mmHg]   # 0 V and 3.3 V at the pin
checks:
  - whenever: alarm_led and time > 100ms
    then: motor.rate == 0
    within: 100ms
steps:
  - wait: 200ms
  - press: key.rate
  - press: key.3
  - press: key.6
  - press: key.0
  - press: key.enter
  - press: key.volume
  - press: key.5
  - press: key.enter
  - press: key.start
  - wait: 500ms
  - set: {tube.back_pressure: $reading}
  - {receive: 'ALARM sensor', within: 300ms}
  - {expect: missing(shown_pressure), within: 1.1s}
  - press: key.stop
  - press: key.start
  - {keep: alarm_led and motor.rate == 0, for: 1s}
