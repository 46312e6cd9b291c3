manikin: 1
name: With one key stuck, no digit is taken and the stop key still works
covers: [REQ-5, HAZ-1]
tags: [class-02, keys]
device: device.yaml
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
  - set: {key.1: true}
  - {keep: motor.rate > 350mL/h, for: 500ms}
  - press: key.stop
  - expect: motor.rate == 0
  - press: key.rate
  - press: key.5
  - press: key.enter
  - press: key.start
  - {keep: motor.rate == 0 and shown_rate == 360mL/h, for: 1.5s}
