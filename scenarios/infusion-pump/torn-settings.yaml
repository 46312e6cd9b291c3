manikin: 1
name: A loss of power in save $n leaves the old settings or the new ones
covers: [REQ-7, HAZ-4]
tags: [class-09, power]
device: device.yaml
vary:
  n: {each: store.writes}   # the saves of the new rate, the start and the stop
  data: [torn, old, new]
steps:
  - wait: 200ms
  - press: key.rate
  - press: key.4
  - press: key.enter
  - press: key.volume
  - press: key.5
  - press: key.enter
  - {inject: power-cut, into: store, at: $n, leaves: $data}
  - press: key.rate
  - press: key.7
  - press: key.enter
  - press: key.start
  - press: key.stop
  - wait: 1.3s
  - expect: (shown_rate == 4mL/h or shown_rate == 7mL/h) and shown_volume == 5mL
