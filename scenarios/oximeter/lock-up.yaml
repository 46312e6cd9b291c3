manikin: 1
name: A sensor that holds up the bus or its interrupt ($fault) hangs nothing
covers: [REQ-4, REQ-5, HAZ-4]
tags: [class-16, recovery]
device: device.yaml
vary:
  fault: [stuck-low, lost-interrupt]
steps:
  - wait: 2s
  - {inject: $fault, into: ppg, lasting: 2s}
  - {receive: 'ALARM probe-off', within: 2s}
  - {expect: abs(shown_spo2 - ppg.spo2) <= 2 and not alarm_led, within: 12s}
