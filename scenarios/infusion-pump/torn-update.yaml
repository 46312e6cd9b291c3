manikin: 1
name: After a power cut $when into an update, a whole image boots
covers: [REQ-23, HAZ-2]
tags: [network, class-23]
device: connected.yaml
allow: [reset.software]
vary:
  when: [500ms, 1.2s, 2s, 2.9s]  # as the pump erases and stores, then as its boot loader does
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4001, peer: server, as: link}
  - {send: {file: ../../build/images/infusion-pump/update.bin}, to: link}
  - wait: $when
  - power: cycle
  - {expect: version >= 1.0 and not alarm_led, within: 3s}
