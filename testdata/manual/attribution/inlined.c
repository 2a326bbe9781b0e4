static void clear(int *cells)
{
#pragma omp parallel for
	for (int i = 0; i < 1000; i++)
		cells[i] = 0;
}

void reset(int *cells)
{
	clear(cells);
}
