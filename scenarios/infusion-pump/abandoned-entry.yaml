manikin: 1
name: Digits that were abandoned by $interruption are no part of the next number
covers: [REQ-6, HAZ-1]
tags: [class-11, keys]
device: device.yaml
vary:
  interruption: [stop, volume, rate]
steps:
  - wait: 200ms
  - press: key.volume
  - press: key.5
  - press: key.enter
  - press: key.rate
  - press: key.9
  - press: key.$interruption
  - wait: 100ms
  - press: key.rate
  - press: key.3
  - press: key.6
  - press: key.enter
  - press: key.start
  - wait: 2s
  - name: Two seconds at 36 mL/h
    expect: abs(tube.delivered - 20uL) <= 2uL
