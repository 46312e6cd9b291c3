manikin: 1
name: With a patient of the group $group, the reading is right or it is flagged
covers: [REQ-16, HAZ-1]
tags: [class-26, measurement]
device: device.yaml
vary:
  group: [adult, neonate, low-perfusion, motion, arrhythmia]
checks:
  - never: not missing(shown_spo2) and abs(shown_spo2 - ppg.spo2) > 4
  - never: not missing(shown_pulse) and abs(shown_pulse - ppg.pulse) > 0.3 * ppg.pulse
steps:
  - set: {ppg.patient: $group}
  - {expect: not missing(shown_spo2) or alarm_led, within: 17s}
  - wait: 15s
