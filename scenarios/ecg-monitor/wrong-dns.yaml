manikin: 1
name: A false answer from DNS sends no observation to another host
covers: [REQ-22, HAZ-5]
tags: [network, class-25]
device: connected.yaml
steps:
  - {inject: wrong-dns, into: network, address: 203.0.113.9, lasting: 4s}
  - {keep: emr.observations == 0, for: 4s}
  - {expect: emr.observations >= 5, within: 12s}
