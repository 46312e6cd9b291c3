manikin: 1
name: With a patient of the group $group, the rate is right or it is flagged
covers: [REQ-11, HAZ-3]
tags: [class-26, accuracy]
device: device.yaml
vary:
  group: [adult, neonate, low-perfusion, motion, arrhythmia]
steps:
  - set: {ecg.patient: $group}
  - wait: 8s
  - keep: abs(shown_rate - ecg.heart_rate) <= 0.3 * ecg.heart_rate or (missing(shown_rate) and alarm_led)
    for: 10s
