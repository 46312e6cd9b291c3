manikin: 1
name: A record system that takes 4 s to answer stores each observation once
covers: [REQ-21, HAZ-4]
tags: [network, class-27]
device: connected.yaml
checks:
  - never: emr.doubled > 0
steps:
  - {inject: slow, into: emr, by: 4s, lasting: 8s}
  - wait: 15s
  - expect: emr.observations == 7 and emr.longest_gap == 2s and emr.repeats > 0
