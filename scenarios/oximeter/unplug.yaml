manikin: 1
name: An unplugged probe blanks the reading and raises an alarm
covers: [REQ-4, REQ-8, HAZ-2, HAZ-4]
tags: [class-16, missing-data]
device: device.yaml
checks:
  - whenever: alarm_led
    then: buzzer and abs(buzzer.frequency - 500) < 5
    within: 100ms
steps:
  - set: {ppg.spo2: 97, ppg.pulse: 72bpm, skin.temperature: 36.8degC}
  - wait: 10s
  - expect: abs(shown_spo2 - 97) <= 2 and not alarm_led
  - inject: unplug
    into: ppg
  - expect: missing(shown_spo2) and missing(shown_pulse) and alarm_led
    within: 2s
  - receive: 'ALARM probe-off'
    from: console
    within: 100ms
  - name: The rest of the device goes on
    keep: missing(shown_spo2) and alarm_led and abs(shown_temperature - 36.8) < 0.15
    for: 10s
