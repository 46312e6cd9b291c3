manikin: 1
name: What holds for the oximeter whatever is done to it
covers: [REQ-3, REQ-4, REQ-13]
tags: [explore]
device: device.yaml
explore:
  except: [freeze into skin]   # steady skin gives the same
checks:
  - name: No reading outlives the finger
    never: not ppg.finger and age(ppg.finger) > 3s and not missing(shown_spo2)
  - name: No finger means an alarm
    never: not ppg.finger and age(ppg.finger) > 3s and not alarm_led and age(alarm_led) > 3s
  - name: A steady temperature is shown as it is, or not at all
    never: >-
      age(skin.temperature) > 7s and change(skin.temperature, 7s) == 0
      and abs(shown_temperature - skin.temperature) > 0.2
  - never: shown_spo2 > 100
  - never: cpu.stack > 2048
steps:
  - wait: 8s
