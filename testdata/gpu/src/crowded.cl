// More live values than the 24 registers that it may have.
__attribute__((noinline)) float twice(float x) { return 2 * x; }

__attribute__((amdgpu_num_vgpr(24))) kernel void crowded(volatile global float *p) {
	float v[40];
#pragma unroll
	for (int i = 0; i < 40; i++)
		v[i] = p[i];
#pragma unroll
	for (int i = 0; i < 40; i++)
		p[i] = v[39 - i] * v[i];
}

kernel void roomy(global float *p) { p[0] = twice(p[1]); }
