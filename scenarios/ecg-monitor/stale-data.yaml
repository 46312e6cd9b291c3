manikin: 1
name: A front end that stops giving fresh samples leaves no old rate on show
covers: [REQ-8, HAZ-2]
tags: [class-17, missing-data, recovery]
device: device.yaml
vary:
  fault: [freeze, dropout]
steps:
  - wait: 7s
  - expect: abs(shown_rate - 72) <= 2 and not alarm_led
  - inject: $fault
    into: ecg
  - expect: missing(shown_rate) and alarm_led
    within: 1500ms
  - receive: 'ALARM no-data'
    from: console
    within: 100ms
  - keep: missing(shown_rate) and alarm_led
    for: 5s
  - clear: $fault
    from: ecg
  - expect: abs(shown_rate - 72) <= 2 and not alarm_led
    within: 7s
