manikin: 1
name: The lamp flashes as a high priority demands
device: ../scenarios/oximeter/device.yaml
steps:
  - set: {ppg.spo2: 80}
  - {receive: 'ALARM low-spo2', within: 15s}
  - {pattern: lamp, is: high-priority-light, for: 2.5s}
