// A second translation unit, whose region gets a name that relax.cpp also has.
void scale(float *a, int n)
{
#pragma omp target teams distribute map(a[0 : n])
	for (int t = 0; t < n; t++) {
		a[t] += 2;
#pragma omp parallel // only
		a[1] = a[2] / a[3];
	}
}
