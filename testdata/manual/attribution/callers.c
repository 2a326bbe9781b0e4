void step(int number);

void solve(void)
{
#pragma omp parallel
	step(1);
}

int main(void)
{
	solve();
}
