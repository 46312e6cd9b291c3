manikin: 1
name: A step of the clock by $step changes neither a dose nor its record
covers: [REQ-24, HAZ-7]
tags: [network, class-20]
device: connected.yaml
vary:
  step: [1h, -1h]
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {inject: wrong-time, into: network, by: $step}
  - wait: 100ms
  - {keep: abs(motor.rate - 360) <= 3.6, for: 17s}
  - {receive: 'DATE stepped', from: console}
  - press: key.stop
  - expect: logged_doses == 1 and logged_seconds == 17s
