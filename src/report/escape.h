// Names from a binary are any bytes at all. These make them plain text for each kind of reader.
#pragma once

#include "base/text.h"

// Appends text that is safe on a terminal: control characters, marks that reverse the direction of
// writing and bytes that are not UTF-8 become \xNN.
void add_printable(struct text *out, const char *name);
// Appends valid UTF-8: only bytes that are not UTF-8 become \xNN.
void add_utf8(struct text *out, const char *name);
// The same with backslashes escaped too, so that the bytes can be restored.
void add_reversible_utf8(struct text *out, const char *name);
// Whether the text is printable ASCII that a JSON string holds with no escape.
bool is_plain_json(struct span text);
// Appends printable text that Markdown, in a table or not, shows as it is.
void add_markdown(struct text *out, struct span printable);
// Appends printable text as a CSV field that no spreadsheet takes for a formula.
void add_csv_field(struct text *out, const char *printable);

// The columns that printable text takes, counting one for each character.
size_t text_width(struct span printable);
// Appends printable text, with its middle left out if it is wider than width.
void add_shortened(struct text *out, struct span printable, size_t width);
