// A shop's orders. -DNEW makes the edits that the manual looks at.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace shop {

struct Order {
	int id, cents;
};

struct Refund {
	int id, cents;
};

std::vector<Order> orders;
std::vector<Refund> refunds;

inline int checked(int cents)
{
#ifdef NEW
	if (cents > 1000000)
		std::printf("%d cents is a lot\n", cents);
#endif
	return cents < 0 ? 0 : cents;
}

[[gnu::noinline]] void buy(int id, int cents)
{
	orders.push_back({ id, checked(cents) });
}

[[gnu::noinline]] void refund(int id, int cents)
{
	refunds.push_back({ id, checked(cents) });
}

[[gnu::noinline]] void print()
{
#ifdef NEW
	std::stable_sort(orders.begin(), orders.end(),
			 [](Order a, Order b) { return a.cents < b.cents; });
#endif
	for (Order order : orders)
		std::printf("%d: %d\n", order.id, order.cents);
}

} // namespace shop

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		(argv[i][0] == '-' ? shop::refund : shop::buy)(i, std::atoi(argv[i]));
	shop::print();
}
