MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 4K
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 2K
  TIGHTLY_COUPLED_MEMORY (rwx) : ORIGIN = 0x10000000, LENGTH = 1K
  UNUSED (rw) : ORIGIN = 0x30000000, LENGTH = 1K
}
SECTIONS {
  .text : { *(.text) } >FLASH
  .ramfunc : ALIGN(16) { *(.ramfunc) } >RAM AT>FLASH
  .data : { *(.data) } >RAM AT>FLASH
  OVERLAY : { .first { *(.first) } .second { *(.second) } } >TIGHTLY_COUPLED_MEMORY AT>FLASH
  .bss (NOLOAD) : ALIGN(256) { *(.bss) } >RAM
  .noinit (NOLOAD) : { *(.noinit) } >RAM
}
