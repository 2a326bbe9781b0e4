// Heat spreading along a rod: the program that "./bootstrap demo" measures, before a change.
#include <cstdio>
#include <cstdlib>

namespace heat {

double rod[512];

[[gnu::noinline]] unsigned legacy_checksum(const unsigned char *bytes, int count)
{
	unsigned sum = 0;
	for (int i = 0; i < count; i++)
		sum = (sum << 1 | sum >> 31) ^ bytes[i];
	return sum;
}

[[gnu::noinline]] int parse_steps(const char *text)
{
	return std::atoi(text);
}

[[gnu::noinline]] void relax(double *cells, int count)
{
#pragma omp parallel for
	for (int i = 1; i < count - 1; i += 2)
		cells[i] = (cells[i - 1] + cells[i + 1]) / 2;
}

[[gnu::noinline]] void report(unsigned checksum)
{
	char line[256];
	std::snprintf(line, sizeof(line), "checksum %x", checksum);
	std::puts(line);
}

} // namespace heat

int main(int argc, char **argv)
{
	for (int steps = argc > 1 ? heat::parse_steps(argv[1]) : 1; steps > 0; steps--)
		heat::relax(heat::rod, 512);
	heat::report(heat::legacy_checksum((unsigned char *)heat::rod, sizeof(heat::rod)));
}
