# The argument of each workload: milliseconds, samples or interrupts.
workload_lengths = {'start': 0, 'sleep': 100000, 'spin': 10000, 'delay': 30000, 'poll': 400,
  'compute': 2000000, 'calls': 150000, 'interrupts': 200000}

workloads = []
foreach name, length : workload_lengths
  workloads += custom_target(name + '.elf',
    input: ['firmware/workloads.c', 'firmware/workloads.ld'],
    output: name + '.elf',
    command: [arm_gcc, arm_flags, '-O2', '-ffreestanding', '-nostdlib', '-DWORK=' + name,
      '-DLENGTH=@0@'.format(length), '@INPUT0@', '-T', '@INPUT1@', '-o', '@OUTPUT@'])
endforeach
alias_target('workloads', workloads, executable('restores', 'restores.c', dependencies: controller),
  executable('covering', 'covering.c', dependencies: controller), system_programs)
