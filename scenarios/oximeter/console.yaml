manikin: 1
name: The console refuses bad commands and applies a good limit
covers: [REQ-11, HAZ-7]
tags: [class-13, console]
device: device.yaml
steps:
  - set: {ppg.spo2: 93}
  - wait: 10s
  - {send: "LIMIT low-spo2 9\r\n", to: console}
  - {receive: 'ERROR out of range', from: console, within: 100ms}
  - {send: "LIMIT low-spo2 4294967391\r\n", to: console}   # 95, if cut to 32 bits
  - {receive: 'ERROR out of range', from: console, within: 100ms}
  - {send: "LIMIT low-pulse 130\r\n", to: console}         # above the high limit
  - {receive: 'ERROR out of range', from: console, within: 100ms}
  - {send: "LIMIT low-spo2 95x\r\n", to: console}
  - {receive: 'ERROR not a number', from: console, within: 100ms}
  - {send: "LIMIT low-spo2\r\n", to: console}
  - {receive: 'ERROR usage', from: console, within: 100ms}
  - {send: "LIMIT low-spo2 95                              0\r\n", to: console}
  - {receive: 'ERROR line too long', from: console, within: 100ms}
  - {send: {hex: ff00fe0d}, to: console}
  - {receive: 'ERROR bad character', from: console, within: 100ms}
  - {send: "STATUS\r\n", to: console}
  - {receive: 'LIMIT low-spo2 90\s+LIMIT low-pulse 50\s+LIMIT high-pulse 120\s+OK', from: console, within: 100ms}
  - keep: not alarm_led
    for: 5s
  - {send: "limit low-spo2 95\n", to: console}
  - {receive: 'OK', from: console, within: 100ms}
  - {receive: 'ALARM low-spo2', from: console, within: 4s}
