# IEC 60601-1-8: ten pulses, as 3 + 2 twice
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
pulses: 10
pitch: {from: 150Hz, to: 1000Hz}
pulse: {from: 75ms, to: 200ms}
spacing: {from: 50ms, to: 125ms}
gaps:   # after these pulses, in place of the spacing; the tolerance is Manikin's own
  3: {spacings: 2, pulses: 1, tolerance: 10%, unconfirmed: true}
  5: {from: 350ms, to: 1.3s}
  8: {spacings: 2, pulses: 1, tolerance: 10%, unconfirmed: true}
pause: {from: 2.5s, to: 15s}
