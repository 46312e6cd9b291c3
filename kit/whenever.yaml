manikin: 1
name: A loose electrode raises the alarm
device: ../scenarios/ecg-monitor/device.yaml
checks:
  - {whenever: ecg.in2p_off, then: alarm_led, within: 1s}
steps:
  - wait: 1s
  - set: {ecg.in2p_off: true}
  - wait: 1.5s
