manikin: 1
name: When the clock steps back, no two observations get one time
covers: [REQ-21, HAZ-4]
tags: [network, class-20]
device: connected.yaml
checks:
  - never: emr.doubled > 0 or emr.repeats > 0
steps:
  - {expect: emr.observations == 1, within: 3s}
  - {inject: wrong-time, into: network, by: -10s}
  - {receive: 'DATE stepped', from: console, within: 17s}
  - {expect: emr.observations == 11, within: 5s}
