#include "names/file_ids.h"

#include "base/hash.h"
#include "names/nvcc.h"

uint64_t hash_without_file_ids(struct span symbol, struct text *scratch)
{
	bool is_offloaded = span_eat(&symbol, "__omp_offloading_");
	for (int field = 0; is_offloaded && field < 2; field++)
		span_split(&symbol, '_');
	symbol = nvcc_without_static_prefix(symbol);
	scratch->length = 0;
	if (nvcc_without_file_ids(symbol, scratch))
		symbol = text_span(scratch);
	return hash_bytes(is_offloaded, symbol.start, symbol.length);
}
