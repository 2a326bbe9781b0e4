// small.v0.bitstream, small.v1.bitstream and small.opt.yaml hold the same remarks:
//   clang-19 --target=x86_64-linux-gnu -O1 -mno-red-zone -gline-tables-only -c small.c \
//     -fsave-optimization-record
//   llvm-remarkutil-19 yaml2bitstream small.opt.yaml -o small.v0.bitstream
//   llvm-remarkutil-22 yaml2bitstream small.opt.yaml -o small.v1.bitstream
int leaf(int x)
{
	return 3 * x;
}

int framed(int x)
{
	volatile int table[20];
	table[x] = leaf(x);
#ifdef MORE
	table[x + 1] = table[3] / x;
#endif
	return table[2];
}
