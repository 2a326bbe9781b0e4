@ One object of a known size in each kind of section that firmware has.
.macro blob section, flags, type, name, size
.section \section,"\flags",%\type
.globl \name
.type \name,%object
\name: .space \size
.size \name,\size
.endm

blob .text,ax,progbits,reset,250
blob .ramfunc,ax,progbits,fast,128
blob .data,aw,progbits,table,TABLE_SIZE
blob .bss,aw,nobits,zeroed,512
blob .noinit,aw,progbits,kept,40
blob .first,ax,progbits,codec,300
blob .second,ax,progbits,filter,200
