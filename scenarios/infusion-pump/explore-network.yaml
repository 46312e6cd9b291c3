manikin: 1
name: Whatever comes over the network without the key, the pump stands still
covers: [REQ-20]
tags: [explore, network]
device: connected.yaml
checks:
  - never: motor.rate > 0
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
