manikin: 1
name: A probe that is plugged in again is set up again
covers: [REQ-5, HAZ-5]
tags: [class-14, missing-data, recovery]
device: device.yaml
vary:
  gap: [1ms, 100ms, 5s]
steps:
  - set: {ppg.spo2: 97, ppg.pulse: 72bpm}
  - wait: 10s
  - inject: unplug
    into: ppg
    lasting: $gap
  - name: Another level, so that the old reading cannot pass for a new one
    set: {ppg.spo2: 93}
  - wait: $gap
  - expect: abs(shown_spo2 - 93) <= 1 and not alarm_led
    within: 10s
  - keep: abs(shown_spo2 - 93) <= 1 and not alarm_led
    for: 5s
