manikin: 1
name: A stranger without the key cannot start the motor
covers: [REQ-20, HAZ-1, HAZ-6]
tags: [network, class-22]
device: connected.yaml
vary:
  tag: [0123456789abcdef0123456789abcdef, 6]  # a wrong one, and a lucky guess at the first digit
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: stranger, as: link}
  - {send: "25 1 1735689900 infuse 360 5 $tag\n", to: link}
  - {keep: motor.rate == 0, for: 500ms}
  - {receive: 'REFUSED not authentic', from: link}
