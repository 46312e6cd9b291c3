manikin: 1
name: The record system gets the true heart rate, with the true time
covers: [REQ-20, HAZ-4]
tags: [network, class-27]
device: connected.yaml
checks:
  - never: emr.malformed > 0 or abs(emr.clock_error) > 2s
steps:
  - set: {ecg.heart_rate: 96bpm}
  - {expect: abs(recorded_rate - 96) <= 2, within: 9s}
  - name: An unknown rate is not recorded as a number
    set: {ecg.in2p_off: true}
  - {expect: missing(recorded_rate), within: 3s}
