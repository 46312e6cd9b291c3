manikin: 1
name: The kernel's own drivers read what the parts sense
device: device.yaml
vary:
  fever: [37, 39.5, 41]
steps:
  - {receive: gateway ready, from: console, within: 20s}
  - set: {forehead.object: $fever, airway.pressure: 2.5kPa}
  - wait: 3s
  - expect: abs(shown_forehead - $fever) <= 0.2
  - expect: abs(shown_airway - 2.5) <= 0.05
  - expect: shown_bed == 7
