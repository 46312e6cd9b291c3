manikin: 1
name: With a patient of the group $group, the rate is right or it is flagged
covers: [REQ-11, HAZ-3]
tags: [class-26, accuracy]
device: device.yaml
vary:
  group: [adult, neonate, low-perfusion, motion, arrhythmia]
checks:
  - name: The mean of a few uneven beats is itself uneven
    never: abs(shown_rate - ecg.heart_rate) > (0.05 + ecg.variability / 100) * ecg.heart_rate
  - name: Only motion may blank it, and then with an alarm
    never: >-
      time > 8s and missing(shown_rate)
      and (ecg.motion == 0 or age(shown_rate) > 1.6s and not alarm_led)
steps:
  - set: {ecg.patient: $group}
  - wait: 18s
