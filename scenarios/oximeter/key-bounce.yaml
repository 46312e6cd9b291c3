manikin: 1
name: A glitch on the key does nothing, and a bouncing press counts once
covers: [REQ-10, HAZ-6]
tags: [class-01, key]
device: device.yaml
steps:
  - set: {ppg.finger: false}
  - expect: buzzer
    within: 2s
  - name: A glitch
    press: silence_key
    for: 15ms
  - wait: 2s
  - name: The next burst still sounds
    expect: buzzer
    within: 7s
  - name: The contacts bounce, then close
    repeat: 3
    steps:
      - press: silence_key
        for: 12ms
      - wait: 12ms
  - press: silence_key
    for: 200ms
  - keep: alarm_led and not buzzer
    for: 10s
