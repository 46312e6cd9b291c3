# IEC 60601-1-8: a steady light
# The figures are second-hand, from manuals and open code. Hold them against your copy of the standard.
version: 1
steady: true   # unconfirmed
