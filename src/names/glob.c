#include "names/glob.h"

#include <fnmatch.h>

const char *glob_prepare(const char *pattern, struct arena *arena)
{
	char *prepared = arena_array(arena, strlen(pattern) + 1, 2), *next = prepared;
	for (const char *c = pattern; prepared && *c; c++) {
		if (*c == '[' &&
		    (c == pattern || c[-1] == ' ' || c[1] == ']' || starts_with(c, "[abi:")))
			*next++ = '\\';
		*next++ = *c;
	}
	return prepared;
}

bool glob_matches(const char *prepared, const char *text)
{
	return text && fnmatch(prepared, text, 0) == 0;
}

bool file_matches(const char *prepared, const char *path)
{
	if (!path || path[0] == '[')
		return false;
	for (const char *slash; !glob_matches(prepared, path); path = slash + 1)
		if (!(slash = strchr(path, '/')))
			return false;
	return true;
}
