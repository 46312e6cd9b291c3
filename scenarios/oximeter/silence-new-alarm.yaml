manikin: 1
name: A new alarm breaks the silence
covers: [REQ-9, HAZ-6]
tags: [class-06, alarms, key]
device: device.yaml
steps:
  - set: {ppg.spo2: 97, ppg.pulse: 130bpm}
  - expect: buzzer
    within: 15s
  - press: silence_key
  - keep: not buzzer
    for: 5s
  - set: {ppg.spo2: 85}
  - receive: 'ALARM low-spo2'
    from: console
    within: 10s
  - expect: buzzer
