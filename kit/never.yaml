manikin: 1
name: A burst of commands leaves room on the stack
device: ../scenarios/oximeter/device.yaml
checks:
  - never: cpu.stack > 2048
steps:
  - wait: 100ms
  - repeat: 20
    steps:
      - send: "STATUS\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n"
  - wait: 1s
