manikin: 1
name: With a patient of the group $group, the reading is right or it is flagged
covers: [REQ-16, HAZ-1]
tags: [class-26, measurement]
device: device.yaml
vary:
  group: [adult, neonate, low-perfusion, motion, arrhythmia]
checks:
  - never: not missing(shown_spo2) and abs(shown_spo2 - ppg.spo2) > 2
  - name: The median of a few uneven beats is itself uneven
    never: >-
      not missing(shown_pulse)
      and abs(shown_pulse - ppg.pulse) > (0.05 + ppg.variability / 100) * ppg.pulse
  - name: A blank means an alarm
    never: missing(shown_spo2) and age(shown_spo2) > 7.1s and not alarm_led and time > 17s
steps:
  - set: {ppg.patient: $group}
  - {expect: not missing(shown_spo2) or alarm_led and ppg.motion > 0, within: 17s}
  - wait: 15s
