// Which causes a report of "explain" or an HTML page has.
#pragma once

#include "cli/options.h"
#include "explain/ledger.h"

// As -n, --only and the style ask. The list lives in arena.
struct osd_error *choose_causes(const struct options *options, struct ledger *ledger,
				struct arena *arena, struct cause_list *causes);
