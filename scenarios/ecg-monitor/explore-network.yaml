manikin: 1
name: Whatever the network does, the record system gets sound messages, each once
covers: [REQ-21, REQ-22]
tags: [explore, network]
device: connected.yaml
checks:
  - never: emr.malformed > 0
  - never: emr.doubled > 0
steps:
  - {expect: not missing(recorded_rate), within: 9s}
