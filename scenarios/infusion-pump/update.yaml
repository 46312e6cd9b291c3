manikin: 1
name: A newer image is installed, and the pump takes commands again
covers: [REQ-23]
tags: [network, class-23]
device: connected.yaml
allow: [reset.software]
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4001, peer: server, as: link}
  - {send: {file: ../../build/images/infusion-pump/update.bin}, to: link}
  - {receive: 'OK', from: link, within: 3s}
  - {expect: version == 1.1, within: 3s}
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: control}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: control}
  - {receive: 'OK', from: control, within: 200ms}
  - {keep: motor.rate > 0, for: 100ms}
