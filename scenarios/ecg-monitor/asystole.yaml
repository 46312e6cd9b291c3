manikin: 1
name: Asystole raises the alarm within 5 s, and beats end it
covers: [REQ-3, REQ-9, HAZ-1]
tags: [class-06, alarms]
device: device.yaml
checks:
  - whenever: alarm_led
    then: buzzer and abs(buzzer.frequency - 800) < 8
    within: 100ms
steps:
  - set: {ecg.noise: 40uV}
  - wait: 7s
  - expect: abs(shown_rate - 72) <= 2 and not alarm_led
  - set: {ecg.asystole: true}
  - receive: 'ALARM asystole'
    from: console
    within: 5s
  - wait: 100ms
  - name: Noise is not taken for beats
    keep: shown_rate == 0 and alarm_led
    for: 15s
  - set: {ecg.asystole: false}
  - expect: abs(shown_rate - 72) <= 2 and not alarm_led
    within: 6s
