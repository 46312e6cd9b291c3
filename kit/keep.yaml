manikin: 1
name: The rate stays true under mains hum
device: ../scenarios/ecg-monitor/device.yaml
steps:
  - set: {ecg.heart_rate: 72bpm, ecg.hum: 1mV}
  - wait: 8s
  - {keep: abs(shown_rate - 72) <= 3, for: 2s}
