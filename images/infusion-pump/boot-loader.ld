/* Sector 0. It is linked from the application's objects, and takes only what it calls. */
ENTRY(boot)

MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 16K
    STACK (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}

stack_top = ORIGIN(STACK) + LENGTH(STACK);

SECTIONS
{
    .text : {
        KEEP(*(.boot_vectors))
        *(.text .text.*)
        *(.rodata .rodata.*)
    } > FLASH

    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .variables : { *(.data .data.* .bss .bss.* COMMON) } > STACK
    ASSERT(SIZEOF(.variables) == 0, "nothing sets the boot loader's variables up")
}
