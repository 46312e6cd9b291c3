manikin: 1
name: The monitor reaches for no host but the hospital's
device: ../scenarios/ecg-monitor/connected.yaml
steps:
  - {expect: emr.observations == 3, within: 7s}
