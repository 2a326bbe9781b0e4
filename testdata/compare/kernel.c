// A loop with a branch and a global, and no call.
int weights[100];

int weigh(const int *values, int count)
{
	int sum = 0;
	for (int i = 0; i < count; i++)
		sum += values[i] * weights[i] + 12345;
	return sum;
}
