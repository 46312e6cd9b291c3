manikin: 1
name: A command that is not in the manual crashes nothing
device: ../scenarios/oximeter/device.yaml
steps:
  - wait: 100ms
  - send: "DIAG\r\n"
  - wait: 100ms
