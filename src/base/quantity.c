#include "base/quantity.h"

#include <strings.h>

bool eat_quantity(struct span *text, struct quantity *quantity)
{
	*quantity = (struct quantity){ 0 };
	if (span_eat(text, "0x") || span_eat(text, "0X"))
		return span_eat_number(text, 16, &quantity->whole);
	if (!span_starts_with(*text, ".") && !span_eat_number(text, 10, &quantity->whole))
		return false;
	if (!span_eat(text, "."))
		return true;
	uint64_t scale = PARTS_PER_UNIT;
	for (; text->length && is_digit(text->start[0]) && scale > 1; *text = span_after(*text, 1))
		quantity->parts += (uint64_t)(text->start[0] - '0') * (scale /= 10);
	return scale < PARTS_PER_UNIT;
}

bool eat_size_unit(struct span *text, struct quantity quantity, uint64_t *bytes)
{
	static const struct {
		const char *word;
		unsigned shift;
	} units[] = { { "KiB", 10 }, { "KB", 10 },   { "K", 10 },   { "MiB", 20 },
		      { "MB", 20 },  { "M", 20 },    { "GiB", 30 }, { "GB", 30 },
		      { "G", 30 },   { "bytes", 0 }, { "B", 0 },    { "", 0 } };
	struct span rest = span_trim(*text);
	size_t unit = 0;
	while (strlen(units[unit].word) > rest.length ||
	       strncasecmp(rest.start, units[unit].word, strlen(units[unit].word)) != 0)
		unit++;
	*text = span_after(rest, strlen(units[unit].word));
	unsigned shift = units[unit].shift;
	*bytes = (quantity.whole << shift) + (quantity.parts << shift) / PARTS_PER_UNIT;
	return quantity.whole <= UINT64_MAX >> shift && (shift || !quantity.parts);
}
