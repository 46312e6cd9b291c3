manikin: 1
chip: stm32f407ve
crystal: 8MHz
firmware: ../../build/images/infusion-pump/infusion-pump.elf
uarts:
  console: usart2
pins:
  alarm_led: {pin: PC13, active: low}
  line: {pin: PA4, analog: true, scale: {0mmHg: 0.5V, 1000mmHg: 2.5V}}
parts:
  store: {model: 24c256, bus: i2c1, address: 0x50}
  motor: {model: stepper, step: PA5, direction: PB0, enable: PB1, per_step: 0.5uL}
  tube:  {model: fluid-line, from: motor.volume, drives: line, compliance: 1uL/mmHg}
  key:   {model: key-matrix, rows: [PE3], columns: [PE7], keys: [[stop]]}
network:
  date: 2025-01-01T00:00:00Z  # 1735689600 in a command
  peers:
    server:   {address: 10.0.2.20}
    stranger: {address: 10.0.2.66}
readings:
  version:        {uart: console, match: 'BOOT infusion-pump ([\d.]+)'}
  logged_doses:   {uart: console, match: 'DOSE (\d+)'}
  logged_seconds: {uart: console, match: 'DOSE .* seconds=(-?\d+)', unit: s}
  logged_volume:  {uart: console, match: 'DOSE .* mL=([\d.]+)', unit: mL}
