manikin: 1
name: Hum, wander and noise move no rate and raise no alarm
covers: [REQ-2, HAZ-3]
tags: [class-07, accuracy]
device: device.yaml
vary:
  mains: [50Hz, 60Hz]
checks:
  - never: alarm_led
steps:
  - set: {ecg.mains: $mains, ecg.hum: 1mV, ecg.wander: 1mV, ecg.noise: 50uV, ecg.variability: 2%}
  - wait: 8s
  - keep: abs(shown_rate - ecg.heart_rate) <= 3
    for: 10s
