/* Without MEMORY, the linker puts the ELF header into the first segment where there is room. */
ENTRY(Reset_Handler)
stack_top = 0x20010000;

SECTIONS
{
    .vectors flash_start : { KEEP(*(.vectors)) }
    .text : ALIGN(128) { *(.text*) . = ALIGN(4); }
    .data 0x20000000 : AT(ADDR(.text) + SIZEOF(.text)) { *(.data*) }
    /DISCARD/ : { *(.ARM.exidx*) }
}
