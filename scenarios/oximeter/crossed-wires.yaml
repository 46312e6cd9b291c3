manikin: 1
name: A probe with red and infrared crossed gives an alarm, and no SpO2
covers: [REQ-15, HAZ-1]
tags: [class-18, measurement]
device: device.yaml
steps:
  - name: Crossed, this reads as nearly 90
    set: {ppg.spo2: 70}
  - {inject: swapped-channels, into: ppg}
  - {keep: missing(shown_spo2), for: 8s}
  - expect: alarm_led
  - {clear: swapped-channels, from: ppg}
  - {expect: abs(shown_spo2 - 70) <= 2, within: 10s}
