manikin: 1
name: In a flood ($kind) the pump keeps its rate, sleeps, and obeys its stop key
covers: [REQ-22, HAZ-1, HAZ-5]
tags: [network, class-24]
device: connected.yaml
vary:
  kind: [ping, syn]
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {inject: flood, into: network, with: $kind, port: 4000, rate: 2kHz}
  - wait: 100ms
  - keep: abs(motor.rate - 360) <= 3.6 and change(cpu.awake, 100ms) < 20ms
    for: 500ms
  - press: key.stop
  - expect: motor.rate == 0
