void run(volatile int *p)
{
#pragma omp parallel
	*p = 1; // A
#ifdef NEW
#pragma omp parallel
	*p = 9; // X
#pragma omp parallel
	*p = *p / 7 + *p / 11 + 1; // B, edited
#else
#pragma omp parallel
	*p = *p / 7 + *p / 11; // B
#endif
#pragma omp parallel
	*p = 3; // C
}
