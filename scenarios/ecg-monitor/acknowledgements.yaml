manikin: 1
name: No observation is lost or doubled by $fault
covers: [REQ-21, HAZ-4]
tags: [network, class-27]
device: connected.yaml
vary:
  fault: [connection-reset, double-ack, negative-ack, partial-ack]
checks:
  - never: emr.doubled > 0
steps:
  - {expect: emr.observations == 1, within: 3s}
  - {inject: $fault, into: emr, lasting: 3s}
  - wait: 7s
  - expect: emr.observations == 4 and emr.longest_gap == 2s
