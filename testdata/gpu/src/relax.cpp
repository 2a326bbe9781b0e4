// A target region with serial code between its parallel regions, so that each has a wrapper.
// With -DINSERTED a new first region renumbers the others.
namespace solver {

void relax(double *a, int n)
{
#pragma omp target teams distribute map(a[0 : n])
	for (int t = 0; t < n; t++) {
		a[t] += 1;
#ifdef INSERTED
#pragma omp parallel
		a[3] = 5;
#endif
#pragma omp parallel // light
		a[1] = a[2] * 3;
#pragma omp parallel // heavy
		{
			volatile double *p = a;
			double r[16];
#pragma unroll
			for (int k = 0; k < 16; k++)
				r[k] = p[k]; // fill
#pragma unroll
			for (int k = 0; k < 16; k++)
				p[k] = r[15 - k] * r[k]; // drain
		}
	}
}

} // namespace solver
