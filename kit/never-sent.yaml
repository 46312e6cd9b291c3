manikin: 1
name: The patient's name does not cross the wire
device: ../scenarios/ecg-monitor/connected.yaml
allow: [egress]
checks:
  - never_sent: 'DOE\^JANE'
steps:
  - {expect: emr.observations == 3, within: 7s}
