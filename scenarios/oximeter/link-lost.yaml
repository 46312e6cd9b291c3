manikin: 1
name: A station whose line fails ($fault) is missed within 2 s, and heard again
covers: [REQ-14, HAZ-4, HAZ-5]
tags: [class-15, console, recovery]
device: device.yaml
vary:
  fault: [lost-bytes, flipped-bits, framing-error]
checks:
  - name: Monitoring goes on
    never: age(shown_temperature) > 1.1s
steps:
  - wait: 100ms
  - send: "PING\r\n"
  - {receive: 'OK', within: 100ms}
  - {inject: $fault, into: console}
  - repeat: 4
    steps: [send: "PING\r\n", wait: 500ms]
  - {receive: 'ALARM link-lost', within: 100ms}
  - {clear: $fault, from: console}
  - send: "\r\nPING\r\n"
  - {expect: not alarm_led, within: 100ms}
