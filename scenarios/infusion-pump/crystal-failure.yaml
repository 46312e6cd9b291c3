manikin: 1
name: A crystal that fails in an infusion stops the pump, and hangs nothing
covers: [REQ-10, HAZ-5]
tags: [technical, alarms]
device: device.yaml
steps:
  - wait: 200ms
  - press: key.rate
  - press: key.9
  - press: key.enter
  - press: key.volume
  - press: key.5
  - press: key.enter
  - press: key.start
  - set: {crystal.failed: true}
  - {receive: 'ALARM clock', within: 100ms}
  - wait: 300ms
  - {keep: alarm_led and motor.rate == 0, for: 1.5s}
