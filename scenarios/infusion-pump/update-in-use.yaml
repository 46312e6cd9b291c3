manikin: 1
name: An update is refused during an infusion
covers: [REQ-23, HAZ-2]
tags: [network, class-23]
device: connected.yaml
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {connect: tcp/4001, peer: server, as: loader}
  - {send: {file: ../../build/images/infusion-pump/update.bin}, to: loader}
  - {keep: abs(motor.rate - 360) <= 3.6, for: 1s}
  - {receive: 'REFUSED in use', from: loader}
