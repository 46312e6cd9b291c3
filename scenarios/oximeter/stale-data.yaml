manikin: 1
name: A probe that stops giving fresh samples leaves no old reading on show
covers: [REQ-4, REQ-5, HAZ-2]
tags: [class-17, missing-data, recovery]
device: device.yaml
vary:
  fault: [freeze, dropout, nack]
checks:
  - whenever: missing(shown_spo2) and time > 10s
    then: alarm_led
    within: 2s
steps:
  - wait: 10s
  - expect: not missing(shown_spo2) and not alarm_led
  - inject: $fault
    into: ppg
  - expect: missing(shown_spo2) and missing(shown_pulse)
    within: 2s
  - receive: 'ALARM probe-off'
    from: console
    within: 2s
  - keep: missing(shown_spo2) and alarm_led
    for: 10s
  - clear: $fault
    from: ppg
  - expect: abs(shown_spo2 - ppg.spo2) <= 2 and not alarm_led
    within: 10s
