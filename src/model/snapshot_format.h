// What the reader and the writer of snapshots agree on. docs/snapshots.md describes the format.
#pragma once

#define SNAPSHOT_FORMAT "objsizediff snapshot"

// Raised only for a change that an older reader would misread; it ignores keys that it does not
// know. Every version that was ever released must stay readable.
enum {
	SNAPSHOT_VERSION = 1
};
