manikin: 1
name: A burst on every input leaves room on the stack, and no gap in the readings
covers: [REQ-13, HAZ-4]
tags: [class-13, console]
device: device.yaml
checks:
  - name: A quarter of the stack
    never: cpu.stack > 2048
  - never: age(shown_temperature) > 1.1s
steps:
  - wait: 2s
  - repeat: 100
    steps:
      - send: "STATUS\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n\r\n"
      - send: "LIMIT low-spo2 90 and then far more than a line of the console can hold\r\n"
      - {press: silence_key, for: 10ms}
      - wait: 10ms
  - wait: 500ms
  - send: "\r\nPING\r\nLIMIT none 1\r\n"
  - {receive: 'ERROR unknown limit', within: 500ms}
