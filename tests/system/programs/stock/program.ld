ENTRY(start)
MEMORY {
    code (rx) : ORIGIN = 0, LENGTH = 256K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); } > code
    .ARM.exidx : { *(.ARM.exidx*) } > code
    .data : { data_start = .; *(.data*) . = ALIGN(4); data_end = .; } > ram AT > code
    .bss : { *(.bss*) *(COMMON) zeros_end = .; end = .; } > ram
    data_source = LOADADDR(.data);
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
