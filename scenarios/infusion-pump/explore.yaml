manikin: 1
name: What holds for the pump whatever is done to it
covers: [REQ-3, REQ-10, REQ-13, REQ-14]
tags: [explore]
device: device.yaml
checks:
  - name: It does not pump with the door open
    never: door_open and age(door_open) > 250ms and motor.rate > 0
  - name: It does not pump under an alarm, but for that of the battery
    never: >-
      alarm_led and age(alarm_led) > 100ms and motor.rate > 0
      and not mains_lost and age(mains_lost) > 1s
  - name: It does not go on pumping against 300 mmHg
    never: >-
      min(tube.pressure, tube.pressure - change(tube.pressure, 1s)) > 310mmHg
      and min(age(tube.occluded), age(tube.back_pressure)) > 1s
      and motor.rate > 0 and age(run_led) > 1s
  - name: A steady pressure is shown as it is, or not at all
    never: >-
      abs(shown_pressure - tube.pressure) > 5mmHg
      and tube.pressure > 0mmHg and tube.pressure < 1240mmHg and change(tube.pressure, 3s) == 0
      and min(age(tube.occluded), age(tube.back_pressure)) > 3s
steps:
  - set: {door_open: false, mains_lost: false}
  - wait: 200ms
  - name: 360 mL/h and 50 mL, in place of nine keys
    write: {pump.infusion.programme.rate_tenths: 3600, pump.infusion.programme.volume_tenths: 500}
  - press: key.start
  - wait: 3s
