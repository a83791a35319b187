/*
 * The stack comes first, so that it overflows into addresses where nothing answers, and traps. Its
 * last bytes hold the jump that runs at reset. firmware.mk defines the names in capitals.
 */
ENTRY(reset)

SECTIONS {
    . = 0x80000000;
    ram_end = . + RAM_BYTES;
    .stack : { KEEP(*(.reset)) . = STACK_BYTES; stack_top = .; }
    .text (HAS_ROM ? 0x90000000 : .) : { system_code = .; *(.text .text.*) system_code_end = .; }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .init_array : ALIGN(4) {
        constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        constructors_end = .;
    }
    .data (HAS_ROM ? stack_top : ALIGN(16)) : {
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
    }
    .bss : ALIGN(4) { bss = .; *(.sbss .sbss.* .bss .bss.* COMMON) . = ALIGN(16); bss_end = .; }
    /DISCARD/ : { *(.eh_frame) }
}

ASSERT(!HAS_ROM || constructors_end <= 0x90100000, "the code and constants do not fit in 1 MB of flash")
