manikin: 1
name: A loose electrode is named on the console
device: ../scenarios/ecg-monitor/device.yaml
steps:
  - wait: 1s
  - set: {ecg.in2p_off: true}
  - {receive: 'ALARM lead-off', from: console, within: 1s}
