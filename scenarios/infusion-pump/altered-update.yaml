manikin: 1
name: An update that is $fault is refused, and the old image boots
covers: [REQ-23, HAZ-6]
tags: [network, class-23]
device: connected.yaml
allow: [reset.software]
vary:
  fault: [altered, cut]
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4001, peer: server, as: link}
  - {send: {file: ../../build/images/infusion-pump/update-$fault.bin}, to: link}
  - {receive: 'OK|REFUSED', from: link, within: 8s}
  - power: cycle
  - {expect: version == 1.0 and not alarm_led, within: 3s}
