# IEC 60601-1-8: three pulses
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
pulses: 3
pitch: {from: 150Hz, to: 1000Hz}
pulse: {from: 125ms, to: 250ms}
spacing: {from: 125ms, to: 250ms, unconfirmed: true}
pause: {from: 2.5s, to: 30s, unconfirmed: true}
