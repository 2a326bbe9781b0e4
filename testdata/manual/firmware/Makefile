# Builds the thermometer before and after its edit, each with its linker map.
FLAGS = -mcpu=cortex-m4 -mthumb -Os -g -ffunction-sections -fdata-sections \
	-nostartfiles --specs=nosys.specs -T board.ld -Wl,--gc-sections

all: old.elf new.elf

new.elf: FLAGS += -DNEW
%.elf: main.c board.c board.h board.ld
	arm-none-eabi-gcc $(FLAGS) -c main.c board.c
	arm-none-eabi-gcc $(FLAGS) main.o board.o -Wl,-Map=$*.map -o $@
