manikin: 1
name: A frozen probe blanks the reading in time
device: ../scenarios/oximeter/device.yaml
steps:
  - wait: 10s
  - {inject: freeze, into: ppg}
  - {expect: missing(shown_spo2), within: 2s}
