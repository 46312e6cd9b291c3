manikin: 1
name: Malformed frames do not disturb an infusion
covers: [REQ-22, HAZ-2]
tags: [network, class-21]
device: connected.yaml
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {inject: malformed, into: network, rate: 500Hz, lasting: 2s}
  - wait: 100ms
  - {keep: abs(motor.rate - 360) <= 3.6 and not alarm_led, for: 2s}
  - {send: "17 2 1735689900 stop e0b9bbc24d582dc5c2f11ea690921e32\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
