void run(volatile int *p)
{
#pragma omp parallel
	*p = 1;
#pragma omp parallel
#ifdef NEW
	*p = *p / 7;
#else
	*p = 1;
#endif
#pragma omp parallel
	*p = 1;
}
