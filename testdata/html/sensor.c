// With NEWER, report() takes up a formatter in place of a copier, a table grows, and so does a
// function that is inlined into two others.
#define APART __attribute__((noinline))

volatile int sensor;
char line[64];

static inline __attribute__((always_inline)) int clamp(int x)
{
#ifdef NEWER
	if (x > 4000)
		return x % 77 + x / 13;
#endif
	return x < 0 ? 0 : x > 100 ? 100 : x;
}

#ifdef NEWER
const short gamma_table[1024] = { 1, 2 };
const char digits[200] = "0123456789";

APART char digit(int value)
{
	return digits[value % 10];
}

APART void format(char *to, int value)
{
	for (; value; value /= 10)
		*to++ = digit(value);
}

APART void report(int value)
{
	format(line, value);
	sensor = 0;
}
#else
const short gamma_table[256] = { 1, 2 };

APART void copy(volatile char *to, const char *from)
{
	while ((*to++ = *from++))
		;
}

APART void report(int value)
{
	copy(line, value ? "the sensor is on" : "the sensor is off");
	sensor = 0;
}
#endif

APART int raw(void)
{
	return clamp(sensor) + 1;
}

APART int corrected(void)
{
	return clamp(sensor) * gamma_table[sensor];
}

APART int unused(void)
{
	return sensor * 3;
}

int main(void)
{
	report(raw() + corrected());
}
