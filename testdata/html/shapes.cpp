// With NEWER, one namespace grows to three times the size of another, which shrinks.
#ifdef NEWER
namespace big { char table[5900] = {1}, added[100] = {1}; }
namespace small { char table[2000] = {1}; }
#else
namespace big { char table[4000] = {1}; }
namespace small { char table[2500] = {1}; }
#endif

namespace work {
int idle() { return 0; }

void scale(double *values, int count)
{
#pragma omp parallel for
	for (int i = 0; i < count; i++)
		values[i] *= 2;
}
}
