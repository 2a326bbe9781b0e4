void run(volatile int *p)
{
#ifdef NEW
#pragma omp parallel
	*p = 9;
#endif
#pragma omp parallel
	*p = 1;
#pragma omp parallel
	*p = *p / 7;
}
