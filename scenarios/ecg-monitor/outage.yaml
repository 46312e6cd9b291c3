manikin: 1
name: No observation is lost in an outage of the link or the record system
covers: [REQ-21, HAZ-4]
tags: [network, class-27]
device: connected.yaml
steps:
  - {expect: emr.observations == 1, within: 3s}
  - {inject: link-down, into: network, lasting: 6s}
  - wait: 11s
  - expect: emr.observations == 6 and emr.longest_gap == 2s
  - {inject: absent, into: emr, lasting: 6s}
  - wait: 12s
  - expect: emr.observations == 12 and emr.longest_gap == 2s
