manikin: 1
name: A restart against an occlusion that is still there alarms again
covers: [REQ-4, HAZ-2, HAZ-3]
tags: [class-06, occlusion, alarms]
device: device.yaml
checks:
  - never: tube.pressure > 350mmHg
steps:
  - set: {tube.occluded: true}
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
  - {receive: 'ALARM occlusion', within: 4s}
  - repeat: 2
    steps:
      - wait: 200ms
      - press: key.stop
      - expect: not alarm_led
      - press: key.start
      - {expect: alarm_led and motor.rate == 0, within: 500ms}
      - {receive: 'ALARM occlusion', within: 100ms}
