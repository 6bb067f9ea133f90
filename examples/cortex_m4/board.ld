/* ARM's MPS2 board with the AN386 image, a Cortex-M4, given the memory of a very small part. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 16K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4K
}

SECTIONS {
  .text : { LONG(ORIGIN(RAM) + LENGTH(RAM)) KEEP(*(.vectors)) *(.text*) } > FLASH
  .rodata : { *(.rodata*) } > FLASH
  .data : { *(.data* .bss* .init_array*) } > RAM
}

ENTRY(reset)
ram_begin = ORIGIN(RAM);
ram_end = ORIGIN(RAM) + LENGTH(RAM);
ASSERT(SIZEOF(.data) == 0, "there is no start-up code for variables or constructors")
