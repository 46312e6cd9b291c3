manikin: 1
name: A start key that is stuck at power-on starts nothing, and raises an alarm
covers: [REQ-11, HAZ-1]
tags: [class-02, keys, technical]
device: device.yaml
checks:
  - never: motor.steps > 0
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
  - power: off
  - set: {key.start: true}
  - power: on
  - {receive: 'ALARM stuck-key', within: 5.5s}
  - {expect: alarm_led, within: 100ms}
