// A thermometer that reports over its serial port. -DNEW makes the edit that the manual looks at.
#include "board.h"

#include <stdio.h>
#include <stdlib.h>

static int history[64];

void report(int tenths)
{
	char line[32];
#ifdef NEW
	snprintf(line, sizeof(line), "%.1f degrees\n", tenths / 10.0);
#else
	itoa(tenths, line, 10);
#endif
	send(line);
}

int main(void)
{
	for (unsigned i = 0;; i++) {
		history[i % 64] = read_sensor();
		report((history[i % 64] + history[(i - 1) % 64]) / 2);
	}
}
