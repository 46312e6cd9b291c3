manikin: 1
name: The alarm sounds and flashes as its priority demands
covers: [REQ-8, HAZ-3]
tags: [alarms]
device: device.yaml
steps:
  - set: {ppg.finger: false}
  - {expect: buzzer, within: 2s}
  - {pattern: buzzer, is: medium-priority-sound, for: 8s}
  - {pattern: lamp, is: medium-priority-light, for: 4.5s}
  - set: {ppg.finger: true, ppg.spo2: 80}
  - {receive: 'ALARM low-spo2', within: 15s}
  - {pattern: buzzer, is: high-priority-sound, for: 15s}
  - {pattern: lamp, is: high-priority-light, for: 2.5s}
