manikin: 1
name: Pressure under the limit, and a knock on the line, raise no alarm
covers: [REQ-3, HAZ-2]
tags: [class-07, occlusion]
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
  - set: {tube.back_pressure: 290mmHg}
  - {expect: abs(shown_pressure - 290mmHg) <= 2mmHg, within: 1.2s}
  - set: {tube.back_pressure: 600mmHg}
  - {keep: not alarm_led, for: 100ms}
  - set: {tube.back_pressure: 290mmHg}
  - {keep: motor.rate > 350mL/h and not alarm_led, for: 2s}
