/* A Cortex-M4 with 40 KiB of flash and 8 KiB of RAM. */
MEMORY {
	FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 40K
	RAM (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}
ENTRY(reset)
SECTIONS {
	.vectors : { KEEP(*(.vectors)) } >FLASH
	.text : { *(.text*) } >FLASH
	.rodata : { *(.rodata*) } >FLASH
	.ARM.exidx : { *(.ARM.exidx*) } >FLASH
	.data : { *(.data*) } >RAM AT>FLASH
	.bss : { *(.bss*) end = .; } >RAM
}
