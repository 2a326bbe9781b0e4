// Functions whose prologues are hard to read. It needs no headers, so it builds for any target.
void use(void *);
int next(int);
int many(int, int, int, int, int, int, int, int, int, int, int);
double scale(double);
__attribute__((noreturn)) void fail(int);
struct wide {
	long fields[12];
};
void by_value(struct wide);
extern int counter;

#define BUFFER(size) \
	int buffer_##size(int n) \
	{ \
		char bytes[size]; \
		use(bytes); \
		return next(n) + bytes[n] + n; \
	}
BUFFER(4)
BUFFER(8)
BUFFER(16)
BUFFER(120)
BUFFER(500)
BUFFER(1100)
BUFFER(2040)
BUFFER(4000)
BUFFER(4096)
BUFFER(5000)
BUFFER(13000)
BUFFER(70000)
BUFFER(300000)
BUFFER(20000000)

#define ALIGNED(alignment, size) \
	int aligned_##alignment##_##size(int n) \
	{ \
		_Alignas(alignment) char bytes[size]; \
		use(bytes); \
		return next(n) + bytes[n] + n; \
	}
ALIGNED(32, 32)
ALIGNED(32, 200)
ALIGNED(64, 64)
ALIGNED(128, 9000)

int leaf(int a, int b)
{
	return a * b + 3;
}

int leaf_with_array(int n)
{
	volatile int values[16];
	values[n] = n;
	return values[3];
}

int leaf_with_large_array(int n)
{
	volatile int values[600];
	values[n] = n;
	return values[3];
}

int tail_call(int n)
{
	return next(n + 1);
}

int aligns_only(int n)
{
	return next(n) + 1;
}

int reads_global(int n)
{
	return next(counter) + counter + n;
}

void never_returns(int n)
{
	fail(n + 1);
}

int shrink_wrapped(int *p, int n)
{
	if (__builtin_expect(!p || n < 2, 1))
		return 7;
	char bytes[72];
	use(bytes);
	return next(n) + *p + n;
}

int saves_registers(int a, int b, int c, int d)
{
	int e = next(a), f = next(b), g = next(c), h = next(d);
	return next(e + f) + a * e + b * f + c * g + d * h;
}

double saves_floats(double a, double b, double c)
{
	return scale(a) * b + scale(b) * c + scale(c) * a;
}

int passes_on_stack(int a, int b)
{
	return many(a, b, 1, 2, 3, 4, 5, a, b, a, b) + 1;
}

int passes_on_stack_with_buffer(int a)
{
	char bytes[40];
	int first = many(a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
	use(bytes);
	return first + a;
}

int passes_structure(struct wide *wide)
{
	by_value(*wide);
	return 1;
}

long takes_structure(int n, struct wide wide)
{
	use(&wide);
	return wide.fields[n];
}

int variadic(int count, ...)
{
	__builtin_va_list arguments;
	__builtin_va_start(arguments, count);
	int sum = 0;
	while (count--)
		sum += next(__builtin_va_arg(arguments, int));
	__builtin_va_end(arguments);
	return sum;
}

int switches(int n, int m)
{
	switch (n) {
	case 0:
		return next(m) + 0x12345678;
	case 1:
		return next(m + 4) * 3;
	case 2:
		return next(m - 9) ^ 0x5ab00515;
	case 3:
		return next(m * m) - m;
	case 4:
		return next(next(m)) + 2;
	case 5:
		return counter + m;
	case 7:
		return next(counter) << m;
	default:
		return 0;
	}
}

int dynamic_array(int n)
{
	char bytes[n];
	use(bytes);
	return bytes[1];
}

int dynamic_alloca(int n)
{
	char fixed[48];
	use(fixed);
	use(__builtin_alloca(n));
	return next(n) + 1;
}

int dynamic_in_loop(int n)
{
	int sum = 0;
	for (int i = 1; i < n; i++) {
		int values[next(i)];
		use(values);
		sum += values[0];
	}
	return sum;
}
