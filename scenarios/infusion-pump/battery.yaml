manikin: 1
name: A low battery gives warning before it stops the pump, also after a moment on mains
covers: [REQ-15, HAZ-2]
tags: [class-10, power, alarms]
device: device.yaml
checks:
  - whenever: mains_lost and battery < 6.98V
    then: alarm_led
    within: 500ms
steps:
  - set: {battery: 7.2V}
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
  - set: {mains_lost: true, battery: {ramp: 6.2V, over: 10s}}
  - {receive: 'ALARM battery-low', within: 2.5s}
  - set: {mains_lost: false}
  - {expect: not alarm_led, within: 100ms}
  - set: {mains_lost: true}
  - {name: The lead time, keep: motor.rate > 350mL/h, for: 5s}
  - {receive: 'ALARM battery-empty', within: 1.5s}
  - {expect: motor.rate == 0, within: 100ms}
