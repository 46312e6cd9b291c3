manikin: 1
name: A recorded command is not obeyed again, even after a loss of power
covers: [REQ-21, HAZ-1, HAZ-6]
tags: [network, class-22]
device: connected.yaml
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - press: key.stop
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'REFUSED replayed', from: link, within: 200ms}
  - power: cycle
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: stranger, as: tap}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: tap}
  - {keep: motor.rate == 0, for: 500ms}
  - {receive: 'REFUSED replayed', from: tap}
