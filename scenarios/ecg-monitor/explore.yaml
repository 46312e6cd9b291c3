manikin: 1
name: What holds for the ECG monitor whatever is done to it
covers: [REQ-1, REQ-2, REQ-3, REQ-6]
tags: [explore]
device: device.yaml
explore:
  except: [ecg.mains, ecg.variability, ecg.offset, ecg.motion]   # no requirement covers them
  ranges:   # those of the requirements
    ecg.heart_rate: [30, 240]
    ecg.amplitude: [0.5mV, 3mV]
    ecg.hum: [0, 1mV]
    ecg.wander: [0, 1mV]
    ecg.noise: [0, 50uV]
checks:
  - name: No rate outlives its electrode
    never: >-
      (ecg.in2p_off and age(ecg.in2p_off) > 2s or ecg.lead_off and age(ecg.lead_off) > 2s)
      and not missing(shown_rate)
  - name: Asystole means an alarm, even after a restart
    never: ecg.asystole and age(ecg.asystole) > 8s and not alarm_led and age(alarm_led) > 8s
  - name: A steady sinus rate is shown as it is, or not at all
    never: >-
      abs(shown_rate - ecg.heart_rate) > 0.1 * ecg.heart_rate
      and not (ecg.asystole or ecg.fibrillation or ecg.vt)
      and min(age(ecg.asystole), min(age(ecg.fibrillation), age(ecg.vt))) > 20s
      and age(ecg.heart_rate) > 20s and change(ecg.heart_rate, 20s) == 0
      and age(ecg.amplitude) > 20s and change(ecg.amplitude, 20s) == 0
steps:
  - wait: 21s
