manikin: 1
name: An EEPROM that stretches every byte raises an alarm, and starves no watchdog
covers: [REQ-10, HAZ-5]
tags: [technical, alarms]
device: device.yaml
steps:
  - {inject: clock-stretching, into: store, by: 1.9ms}
  - {receive: 'ALARM memory', within: 1s}
  - {receive: 'STATE=stopped', within: 1.5s}
