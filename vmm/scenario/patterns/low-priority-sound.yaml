# IEC 60601-1-8: one or two pulses
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
pulses: {from: 1, to: 2}
pitch: {from: 150Hz, to: 1000Hz}
pulse: {from: 125ms, to: 250ms}
spacing: {from: 125ms, to: 250ms}
pause: {from: 15s}
