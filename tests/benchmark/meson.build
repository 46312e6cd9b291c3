# NAME-MILLISECONDS.elf for Manikin, and NAME-MILLISECONDS-exits.elf for stock QEMU.
workload_lengths = {'sleep': 200000, 'poll': 1000, 'compute': 5000, 'spin': 5000}

workloads = []
foreach name, milliseconds : workload_lengths
  foreach suffix, flags : {'': [], '-exits': ['-DSEMIHOSTING_EXIT']}
    image = '@0@-@1@@2@.elf'.format(name, milliseconds, suffix)
    workloads += custom_target(image,
      input: ['firmware/workloads.c', 'firmware/workloads.ld'],
      output: image,
      command: [arm_gcc, arm_flags, '-O2', '-ffreestanding', '-nostdlib', flags,
        '-DWORKLOAD=' + name.to_upper(), '-DMILLISECONDS=@0@'.format(milliseconds), '@INPUT0@',
        '-T', '@INPUT1@', '-o', '@OUTPUT@'])
  endforeach
endforeach
alias_target('workloads', workloads, executable('restores', 'restores.c', dependencies: controller),
  executable('covering', 'covering.c', dependencies: controller), system_programs)
