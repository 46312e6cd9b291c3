manikin: 1
name: The server starts and stops an infusion, and the dose is logged
covers: [REQ-20, REQ-24]
tags: [network, class-22]
device: connected.yaml
steps:
  - {receive: 'DATE set', from: console, within: 3s}
  - {connect: tcp/4000, peer: server, as: link}
  - {send: "25 1 1735689900 infuse 360 5 6e04c45fe9061764bb67d75c97143f2c\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - wait: 100ms
  - {keep: abs(motor.rate - 360) <= 3.6, for: 2s}
  - {send: "17 2 1735689900 stop e0b9bbc24d582dc5c2f11ea690921e32\n", to: link}
  - {receive: 'OK', from: link, within: 200ms}
  - {receive: 'DOSE 1 began=2025010100000[12] seconds=2 ', from: console, within: 100ms}
  - {expect: motor.rate == 0 and abs(logged_volume - motor.volume) <= 0.01mL, within: 100ms}
