manikin: 1
name: A command that claims $length bytes does not disturb an infusion
covers: [REQ-22, HAZ-2]
tags: [network, class-21]
device: connected.yaml
vary:
  length: [64, 999, 4294967295]
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {connect: tcp/4000, peer: stranger, as: attack}
  - {send: "$length stop\n", to: attack}
  - {keep: abs(motor.rate - 360) <= 3.6, for: 500ms}
  - {receive: 'REFUSED bad length', from: attack}
