# IEC 60601-1-8: a fast flash
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
frequency: {from: 1.4Hz, to: 2.8Hz, unconfirmed: true}
duty: {from: 20%, to: 60%, unconfirmed: true}
