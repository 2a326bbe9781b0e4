#include "read/gpu/msgpack.h"

static struct pack_value counted(enum pack_type type, uint64_t number)
{
	return (struct pack_value){ type, number, { "", 0 } };
}

static struct pack_value string(struct cursor *cursor, uint64_t length)
{
	const char *bytes = (const char *)cursor_take(cursor, length);
	return bytes ? (struct pack_value){ PACK_STRING, 0, { bytes, (size_t)length } }
		     : counted(PACK_OTHER, 0);
}

static struct pack_value skipped(struct cursor *cursor, uint64_t length)
{
	cursor_take(cursor, length);
	return counted(PACK_OTHER, 0);
}

// Tags come in runs, in which each has a field twice as wide as the one before.
static uint64_t field(struct cursor *cursor, unsigned step)
{
	return cursor_integer(cursor, (size_t)1 << step);
}

struct pack_value pack_next(struct cursor *cursor)
{
	cursor->big_endian = true;
	unsigned tag = (unsigned)cursor_integer(cursor, 1);
	if (tag < 0x80)
		return counted(PACK_NUMBER, tag);
	if (tag < 0xa0)
		return counted(tag < 0x90 ? PACK_MAP : PACK_ARRAY, tag & 0xf);
	if (tag < 0xc0)
		return string(cursor, tag & 0x1f);
	if (tag < 0xc2 || tag >= 0xe0) // nil, or a small negative number
		return skipped(cursor, 0);
	if (tag < 0xc4)
		return counted(PACK_NUMBER, tag - 0xc2);
	if (tag < 0xc7) // binary
		return skipped(cursor, field(cursor, tag - 0xc4));
	if (tag < 0xca) // an extension, with a byte for its type
		return skipped(cursor, field(cursor, tag - 0xc7) + 1);
	if (tag < 0xcc) // floating point
		return skipped(cursor, 4U << (tag - 0xca));
	if (tag < 0xd0)
		return counted(PACK_NUMBER, field(cursor, tag - 0xcc));
	if (tag < 0xd4) // signed
		return skipped(cursor, 1U << (tag - 0xd0));
	if (tag < 0xd9) // an extension of fixed size
		return skipped(cursor, (1U << (tag - 0xd4)) + 1);
	if (tag < 0xdc)
		return string(cursor, field(cursor, tag - 0xd9));
	return counted(tag < 0xde ? PACK_ARRAY : PACK_MAP, field(cursor, 1 + (tag & 1)));
}

static uint64_t values_inside(struct pack_value head)
{
	return head.type == PACK_MAP ? 2 * head.number : head.type == PACK_ARRAY ? head.number : 0;
}

void pack_skip_contents(struct cursor *cursor, struct pack_value head)
{
	for (uint64_t left = values_inside(head); left && !cursor->overrun; left--) {
		cursor->overrun |= left > cursor_left(cursor);
		left += values_inside(pack_next(cursor));
	}
}
