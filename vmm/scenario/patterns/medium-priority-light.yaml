# IEC 60601-1-8: a slow flash
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
frequency: {from: 0.4Hz, to: 0.8Hz, unconfirmed: true}
duty: {from: 20%, to: 60%, unconfirmed: true}
