manikin: 1
name: An unplugged probe hangs nothing
device: ../scenarios/oximeter/device.yaml
steps:
  - wait: 1s
  - {inject: unplug, into: ppg}
  - wait: 5s
