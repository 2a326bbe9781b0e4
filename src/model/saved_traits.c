#include "model/saved_traits.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static char *put_number(char *text, uint64_t number, size_t length)
{
	for (size_t i = length; i > 0; i--, number >>= DIGIT_BITS)
		text[i - 1] = digits[number % (1 << DIGIT_BITS)];
	return text + length;
}

void format_traits(const struct traits *traits, char text[LONGEST_SAVED_TRAITS + 1])
{
	char *end = put_number(text, traits->content, CONTENT_DIGITS);
	FOR_EACH_OF (use, traits->uses, traits->use_count)
		end = put_number(end, *use, MARK_DIGITS);
	*end = '\0';
}

// The place of a character in digits, or -1. It is a sum, since branches could not be foreseen.
static int digit_value(char c)
{
	int place = is_upper_case(c) * (c - 'A' + 1) + is_lower_case(c) * (c - 'a' + 27) +
		    is_digit(c) * (c - '0' + 53) + (c == '-') * 63 + (c == '_') * 64;
	return place - 1;
}

static bool eat_number(struct span *text, size_t length, uint64_t *number)
{
	if (text->length < length)
		return false;
	*number = 0;
	FOR_EACH_OF (character, text->start, length) {
		int digit = digit_value(*character);
		if (digit < 0)
			return false;
		*number = *number << DIGIT_BITS | (uint64_t)digit;
	}
	*text = span_after(*text, length);
	return true;
}

bool parse_traits(struct span text, uint32_t uses[MOST_USES], struct traits *traits)
{
	*traits = (struct traits){ .uses = uses };
	if (!eat_number(&text, CONTENT_DIGITS, &traits->content))
		return false;
	for (uint64_t mark; traits->use_count < MOST_USES && eat_number(&text, MARK_DIGITS, &mark);)
		uses[traits->use_count++] = (uint32_t)mark;
	return !text.length;
}
