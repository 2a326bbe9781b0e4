// Heat spreading along a rod: the program that "./bootstrap demo" measures, after a change.
#include <cstdio>
#include <cstdlib>

namespace heat {

double rod[512];
unsigned crc_table[256] = { 0, 0x77073096 };

[[gnu::noinline]] unsigned crc(const unsigned char *bytes, int count)
{
	unsigned sum = 0;
	for (int i = 0; i < count; i++)
		sum = sum >> 8 ^ crc_table[(sum ^ bytes[i]) & 255];
	return sum;
}

[[gnu::noinline]] int parse_steps(const char *text)
{
	int steps = std::atoi(text);
	return steps < 1 ? 1 : steps > 1000 ? 1000 : steps;
}

[[gnu::noinline]] void relax(double *cells, int count)
{
#pragma omp parallel for
	for (int i = 0; i < count; i++)
		cells[i] *= 0.99;
#pragma omp parallel for
	for (int i = 1; i < count - 1; i += 2)
		cells[i] = (cells[i - 1] + cells[i + 1]) / 2;
}

[[gnu::noinline]] void report(unsigned checksum)
{
	char line[4352];
	std::snprintf(line, sizeof(line), "checksum %x", checksum);
	std::puts(line);
}

} // namespace heat

int main(int argc, char **argv)
{
	for (int steps = argc > 1 ? heat::parse_steps(argv[1]) : 1; steps > 0; steps--)
		heat::relax(heat::rod, 512);
	heat::report(heat::crc((unsigned char *)heat::rod, sizeof(heat::rod)));
}
