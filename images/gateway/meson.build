# Built only for the target "gateway", which needs a compiler for Linux on Arm, cpio and a mirror.
gateway_kernel = custom_target(output: ['zImage', 'board.dtb', 'modules.tar'],
  command: [files('fetch-kernel'), '@OUTDIR@'], build_by_default: false)

gateway_images = [gateway_kernel]
foreach name, flags : {
    'gateway': [],
    'gateway-stale-value': ['-DDEFECT_STALE_VALUE'],
    'gateway-outage': ['-DDEFECT_OUTAGE']}
  program = custom_target(input: ['main.c', 'reporter.c', 'sensors.c', 'system.c'],
    output: name + '.elf', depend_files: ['reporter.h', 'sensors.h', 'system.h'],
    command: ['env', 'arm-linux-gnueabihf-gcc', '-std=gnu11', '-O2', '-Wall', '-Wextra', '-static',
      '-s', '-I' + meson.current_source_dir() / '..', flags, '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: false)
  gateway_images += custom_target(input: [program, gateway_kernel[2]], output: name + '.cpio',
    command: [files('pack-initrd'), '@INPUT@', '@OUTPUT@'], build_by_default: false)
endforeach
alias_target('gateway', gateway_images)
