manikin: 1
name: A check whose condition is never brought about
device: ../scenarios/oximeter/device.yaml
checks:
  - {whenever: silence_key, then: not buzzer, within: 1s}
steps:
  - wait: 1s
