#include "base/lines.h"

struct lines lines_of(const void *bytes, size_t size)
{
	struct lines lines = { .rest = { bytes, size } };
	span_eat(&lines.rest, "\xef\xbb\xbf");
	return lines;
}

bool lines_next(struct lines *lines, struct span *line)
{
	if (!lines->rest.length)
		return false;
	*line = span_split(&lines->rest, '\n');
	span_eat_suffix(line, "\r");
	lines->number++;
	return true;
}
