void step(int number);

void solve(void)
{
#pragma omp parallel
	{
#pragma omp task
		step(1);
	}
}
