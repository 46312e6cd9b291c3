manikin: 1
name: A door that opens $gap into the press of start never leaves the motor running
covers: [REQ-13, HAZ-1]
tags: [class-04, door]
device: device.yaml
vary:
  gap: {from: 0ms, to: 100ms, step: 20ms}
checks:
  - whenever: door_open
    then: alarm_led and motor.rate == 0
    within: 250ms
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
  - wait: 100ms
  - set: {key.start: true}
  - wait: $gap
  - set: {door_open: true}
  - wait: 300ms
  - {keep: motor.rate == 0, for: 200ms}
