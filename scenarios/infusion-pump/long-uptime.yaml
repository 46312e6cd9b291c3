manikin: 1
name: After 49.7 days, when the tick wraps, the pump delivers and still sees an occlusion
covers: [REQ-3, REQ-12, HAZ-3]
tags: [class-03, occlusion]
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
  - name: Two seconds short of 2^32 ms
    write: {ticks: 0xfffff830}
  - press: key.start
  - {keep: motor.rate > 350mL/h and not alarm_led, for: 3s}
  - set: {tube.back_pressure: 400mmHg}
  - {expect: alarm_led and motor.rate == 0, within: 500ms}
