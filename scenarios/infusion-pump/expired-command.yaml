manikin: 1
name: A command that comes after its expiry is not obeyed
covers: [REQ-21, HAZ-1, HAZ-6]
tags: [network, class-22]
device: connected.yaml
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - wait: 2s
  - name: It expired 3 s after power-on
    send: "25 1 1735689603 infuse 360 5 2e3c91d7078e6fd3d5bbbdf89d52b4db\n"
    to: link
  - {keep: motor.rate == 0, for: 500ms}
  - {receive: 'REFUSED expired', from: link}
