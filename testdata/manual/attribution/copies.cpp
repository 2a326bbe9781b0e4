inline void fill(int *cells)
{
#pragma omp parallel for
	for (int i = 0; i < 1000; i++)
		cells[i] = i;
}

void (*USER)(int *) = fill;
