manikin: 1
name: A $cause reset in an infusion stops the motor and alarms
covers: [REQ-8, HAZ-2]
tags: [class-08, power, alarms]
device: device.yaml
allow: [reset.watchdog]
vary:
  cause: [watchdog, brown-out]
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
  - reset: $cause
  - {receive: 'BOOT .* reset=$cause', within: 200ms}
  - {expect: alarm_led and buzzer, within: 200ms}
  - {keep: motor.rate == 0, for: 1s}
  - send: '?'
  - {receive: 'ACTIVE interrupted', within: 100ms}
