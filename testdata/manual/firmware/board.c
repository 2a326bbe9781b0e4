// The vector table and the devices of the thermometer. It is only measured, and never run.
#include "board.h"

#define UART (*(volatile unsigned *)0x40004400)
#define ADC  (*(volatile unsigned *)0x4001204c)

void send(const char *text)
{
	while (*text)
		UART = (unsigned char)*text++;
}

int read_sensor(void)
{
	return (int)ADC;
}

void reset(void)
{
	main();
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
	(void (*)(void))0x20002000,
	reset,
};
