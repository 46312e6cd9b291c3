manikin: 1
name: A fault that is over before the firmware can meet it
device: ../scenarios/oximeter/device.yaml
steps:
  - wait: 1.001s
  - {inject: nack, into: skin, lasting: 1us}
  - wait: 100ms
