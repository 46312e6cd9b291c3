stock = '../system/programs/stock/'
stock_gcc = [arm_gcc, arm_flags, '-mcpu=cortex-m3', '-O1', '-ffunction-sections',
  '--specs=nano.specs', '-I' + meson.current_source_dir() / stock,
  '-isystem', lwip / 'src' / 'include']
stock_lwip = custom_target(input: lwip_sources, output: 'lwip.o',
  depend_files: [stock + 'lwipopts.h', stock + 'arch/cc.h'],
  command: [stock_gcc, '-w', '-nostdlib', '-r', '@INPUT@', '-o', '@OUTPUT@'])

stock_programs = []
foreach name, board : {
    'mps2': ['mps2.c', []],
    'mps2-an500': ['mps2.c', ['-DETHERNET=0xA0000000']],
    'stellaris': ['stellaris.c', []]}
  stock_programs += custom_target(output: name + '.elf',
    input: [stock + 'main.c', stock + board[0], stock_lwip, stock + 'program.ld'],
    depend_files: stock + 'board.h',
    command: [stock_gcc, board[1], '--specs=nosys.specs', '-nostartfiles', '-Wl,--gc-sections',
      '@INPUT0@', '@INPUT1@', '@INPUT2@', '-T', '@INPUT3@', '-o', '@OUTPUT@'])
endforeach

board_bench = declare_dependency(
  link_with: static_library('board-bench', 'bench.c', dependencies: [cmocka, puppet]),
  dependencies: puppet)

foreach name : ['cortex-m', 'microbit', 'refusals']
  test_programs += {
    'name': 'boards-' + name,
    'sources': files('test-' + name + '.c'),
    'dependencies': [board_bench],
    'depends': [manikin, emulator, network_process, stock_programs],
  }
endforeach

gateway_test = executable('test-gateway', 'test-gateway.c', dependencies: [cmocka, board_bench])
run_target('gateway-suite', command: gateway_test, env: test_environment,
  depends: [manikin, emulator, network_process, gateway_images])
