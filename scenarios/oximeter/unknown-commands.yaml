manikin: 1
name: A command that is not in the manual is refused
covers: [REQ-11, HAZ-4]
tags: [console]
device: device.yaml
vary:
  word: [DIAG, TEST, BOOT]
steps:
  - wait: 100ms
  - send: "$word\r\n"
  - {receive: 'ERROR unknown command', within: 100ms}
