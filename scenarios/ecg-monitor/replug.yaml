manikin: 1
name: A front end that was unplugged is set up again
covers: [REQ-8, HAZ-2]
tags: [class-14, missing-data, recovery]
device: device.yaml
vary:
  gap: [20ms, 3s]
steps:
  - wait: 7s
  - inject: unplug
    into: ecg
    lasting: $gap
  - expect: missing(shown_rate)
    within: 1s
  - set: {ecg.heart_rate: 90bpm}
  - wait: $gap
  - expect: abs(shown_rate - 90) <= 2 and not alarm_led
    within: 7s
