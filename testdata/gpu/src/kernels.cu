// A kernel that spills, one with a local array, and two that share a recursive callee.
__global__ void crowded(volatile float *p)
{
	float v[64];
#pragma unroll
	for (int i = 0; i < 64; i++)
		v[i] = p[i];
#pragma unroll
	for (int i = 0; i < 64; i++)
		p[i] = v[63 - i] * v[i];
}

__global__ void indexed(int *p, int k)
{
	volatile int v[64];
	v[p[0] & 63] = k;
	p[0] = v[k & 63];
}

namespace {
__device__ __noinline__ int paths(int n)
{
	return n < 2 ? n : paths(n - 1) * paths(n - 2) + 1;
}
} // namespace

__global__ void walk(int *p) { p[1] = paths(p[0]); }
__global__ void run(int *p) { p[2] = paths(p[3]) + 1; }
