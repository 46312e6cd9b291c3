manikin: 1
name: No observation is lost or doubled in an outage of the link
tags: [network]
device: device.yaml
checks:
  - never: emr.doubled > 0 or emr.malformed > 0
steps:
  - {expect: emr.observations >= 5, within: 25s}
  - snapshot: booted
  - expect: abs(emr.clock_error) < 2s
  - {inject: link-down, into: network, lasting: 6s}
  - wait: 16s
  - expect: emr.observations >= 20 and emr.longest_gap == 1s
