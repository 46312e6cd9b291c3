manikin: 1
board: mcimx6ul-evk
firmware:
  kernel: ../../../build/images/gateway/zImage
  device_tree: ../../../build/images/gateway/board.dtb
  initrd: ../../../build/images/gateway/gateway.cpio
  command_line: console=ttymxc0 quiet panic=1
uarts:
  console: uart0
pins:
  alarm: GPIO3_1
parts:
  skin: {model: tmp117, bus: i2c2}
  forehead: {model: mlx90614, bus: i2c2}
  airway: {model: abp, bus: i2c2, lowest: 0kPa, highest: 6kPa}
  store: {model: 24c02, bus: i2c2, contents: bed.txt}
network:
  peers:
    emr: {address: 10.0.2.10, listen: [tcp/2575], speaks: hl7}
readings:
  shown_bed: {uart: console, match: 'bed=(\d+)'}
  shown_skin: {uart: console, match: 'skin=(\S+)', unit: degC, expires: 2s}
  shown_forehead: {uart: console, match: 'forehead=(\S+)', unit: degC, expires: 2s}
  shown_airway: {uart: console, match: 'airway=(\S+)', unit: kPa, expires: 2s}
  recorded_skin: {peer: emr, observation: 8310-5, unit: degC}
