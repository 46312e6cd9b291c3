manikin: 1
name: The monitor talks only to the hospital, and never sends the name
covers: [REQ-22, HAZ-5]
tags: [network, class-25]
device: connected.yaml
checks:
  - never_sent: 'DOE\^JANE'
steps:
  - {expect: emr.observations == 3, within: 7s}
