#include "names/nvcc.h"

#include "names/mangling/itanium.h"

// "$KERNEL$CALLEE" is the copy of a function that ptxas has put inside one kernel.
static bool unwrap_kernel_copy(struct span name, struct span *inner, struct span *kernel)
{
	if (!span_eat(&name, "$"))
		return false;
	*kernel = span_split(&name, '$');
	*inner = name;
	// Support code names no kernel: "$__internal_0_$__cuda_sm3x_div_rn_noftz_f32_slowpath".
	if (span_starts_with(*kernel, "__internal_"))
		kernel->length = 0;
	return name.length > 0;
}

// In "_Z22__device_stub__Z2k1PfiPfi", the identifier of 22 bytes is the sign and the kernel's
// mangled name.
static bool eat_device_stub(const char *sign, struct span *name, struct span *inner)
{
	uint64_t length;
	span_eat(name, "L"); // marks a static function
	if (!span_eat_number(name, 10, &length) || length > name->length)
		return false;
	*inner = (struct span){ name->start, (size_t)length };
	*name = span_after(*name, (size_t)length);
	return span_eat(inner, sign) && span_starts_with(*inner, "_Z");
}

bool nvcc_unwrap(const char *sign, struct span name, struct span *inner, struct span *detail)
{
	return sign[0] == '$' ? unwrap_kernel_copy(name, inner, detail)
			      : span_eat(&name, "_Z") && eat_device_stub(sign, &name, inner);
}

// The form is "__nv_static_" LENGTH "_" FILE_ID "_" NAME, where LENGTH is that of FILE_ID.
struct span nvcc_without_static_prefix(struct span name)
{
	struct span rest = name;
	uint64_t id_length;
	if (!span_eat(&rest, "__nv_static_") || !span_eat_number(&rest, 10, &id_length) ||
	    !span_eat(&rest, "_") || id_length > rest.length)
		return name;
	rest = span_after(rest, (size_t)id_length);
	return span_eat(&rest, "_") && rest.length ? rest : name;
}

// Whether it holds "L_", except in the name that all compilers give an anonymous namespace.
static bool has_rare_l(struct span name)
{
	for (const char *next; (next = memchr(name.start, 'L', name.length));) {
		name = span_between(next + 1, span_end(name));
		if (span_starts_with(name, "_") && !span_starts_with(name, "__N_1"))
			return true;
	}
	return false;
}

// This is asked of every C++ name, and spares nearly all of them the searches below. It looks for
// parts of "CUB_", "THRUST_" and "Unv"; of "AL_" and "XadL_Z"; and of "_V_".
static bool may_have_sign(struct span name)
{
	return name.length && (span_has_pair(name, 'U', "BSn") || has_rare_l(name) ||
			       span_has_pair(name, 'V', "_"));
}

// The identifier that starts at this place in name, together with the length in front of it. Empty
// if there is none.
static struct span identifier_at(struct span name, const char *start, size_t digit_count)
{
	struct span rest = span_between(start - digit_count, span_end(name));
	uint64_t length;
	if (!span_eat_number(&rest, 10, &length) || length > rest.length)
		return (struct span){ 0 };
	return span_between(start - digit_count, start + length);
}

static size_t digits_before(struct span name, const char *place)
{
	struct span head = span_between(name.start, place);
	return head.length - span_without_end_digits(head).length;
}

// The length has two digits, or three if the file's name is very long: "_ZN104_INTERNAL_". A third
// digit counts only after the N, since elsewhere it may end the name before.
static struct span file_namespace_at(struct span name, const char *start)
{
	size_t digits = digits_before(name, start);
	if (digits < 2)
		return (struct span){ 0 };
	bool is_long = digits == 3 && span_ends_with(span_between(name.start, start - 2), "N1");
	return identifier_at(name, start, is_long ? 3 : 2);
}

// A library's inline namespace goes on with a version of six digits and the list of architectures:
// "CUB_200302_800_900_NS", "THRUST_300001_SM_800_NS" or, in CCCL 3.2, "_V_300200_SM_800".
static struct span library_namespace_at(struct span name, const char *start)
{
	const size_t version_digits = 6;
	size_t digits = digits_before(name, start);
	struct span identifier = digits ? identifier_at(name, start, digits) : (struct span){ 0 };
	if (identifier.length <= digits + 1)
		return (struct span){ 0 };
	struct span rest = span_after(identifier, digits + 1);
	span_split(&rest, '_');
	struct span version = span_split(&rest, '_');
	bool has_version = version.length == version_digits && rest.length &&
			   !span_without_end_digits(version).length;
	return has_version ? identifier : (struct span){ 0 };
}

// Each is replaced, never removed: later parts of a mangled name refer to earlier ones by their
// number. nvcc_tidy_demangled hides "_INTERNAL".
static const struct changing_namespace {
	const char *start;
	struct span (*find_at)(struct span name, const char *start);
	const char *plain;
} changing_namespaces[] = {
	{ "_INTERNAL_", file_namespace_at, "9_INTERNAL" },
	{ "_GLOBAL__N__", file_namespace_at, "12_GLOBAL__N_1" },
	{ "CUB_", library_namespace_at, "9_INTERNAL" },
	{ "THRUST_", library_namespace_at, "9_INTERNAL" },
	{ "_V_", library_namespace_at, "9_INTERNAL" },
};

// Appends the name with all such namespaces replaced. False, with nothing appended, if it has none.
static bool replace_namespaces(struct span name, const struct changing_namespace *kind,
			       struct text *out)
{
	struct span uncopied = name, unsearched = name;
	for (const char *start; (start = span_find(unsearched, kind->start));) {
		struct span identifier = kind->find_at(uncopied, start);
		unsearched = span_between(start + 1, span_end(name));
		if (!identifier.length || span_end(identifier) <= start)
			continue;
		text_add_span(out, span_between(uncopied.start, identifier.start));
		text_add(out, kind->plain);
		unsearched = uncopied = span_between(span_end(identifier), span_end(name));
	}
	if (uncopied.start == name.start)
		return false;
	text_add_span(out, uncopied);
	return true;
}

// A static variable of a kernel's stub has the kernel's mangled name inside an identifier:
// "_ZZL21__device_stub__Z1kPfPfE3__f". This makes it one of the kernel: "_ZZ1kPfE3__f".
static bool unwrap_stub_variable(struct span name, struct text *out)
{
	struct span rest = name;
	if (!span_eat(&rest, "_ZZ") && !span_eat(&rest, "_ZGVZ"))
		return false;
	struct span head = span_between(name.start, rest.start), kernel;
	if (!eat_device_stub("__device_stub_", &rest, &kernel))
		return false;
	const char *variable = rest.length ? memrchr(rest.start, 'E', rest.length) : NULL;
	if (!variable)
		return false;
	text_add_span(out, head);
	text_add_span(out, span_after(kernel, strlen("_Z")));
	text_add_span(out, span_between(variable, span_end(rest)));
	return true;
}

// Makes what a step has written the name that the next one reads.
static void finish_step(struct text *written, struct text *result, struct span *name)
{
	struct text spare = *result;
	*result = *written;
	result->failed |= spare.failed;
	*written = spare;
	written->length = 0;
	*name = text_span(result);
}

bool nvcc_has_extended_lambda(struct span name)
{
	return (span_has_pair(name, 'U', "n") || span_has_pair(name, 'X', "a")) &&
	       (span_find(name, "Unv") ||
		(span_find(name, "XadL_Z") && span_find(name, "__nv_dl_")));
}

bool nvcc_plain_name(struct span name, enum lambda_numbers numbers, struct text *out)
{
	bool may_be_stub_variable =
		span_starts_with(name, "_ZZ") || span_starts_with(name, "_ZGVZ");
	if (!(may_be_stub_variable && span_find(name, "__device_stub_")) && !may_have_sign(name))
		return false;
	AUTO(text_free) struct text written = { 0 };
	AUTO(text_free) struct text result = { 0 };
	if (unwrap_stub_variable(name, &written))
		finish_step(&written, &result, &name);
	FOR_EACH_OF (kind, changing_namespaces, COUNT_OF(changing_namespaces))
		if (replace_namespaces(name, kind, &written))
			finish_step(&written, &result, &name);
	if (nvcc_has_extended_lambda(name) &&
	    itanium_rewrite_extended_lambdas(name, numbers == DROP_LAMBDA_NUMBERS, &written))
		finish_step(&written, &result, &name);
	out->failed |= written.failed || result.failed;
	if (!result.length || result.failed)
		return false;
	text_add_span(out, name);
	return true;
}

// Drops all up to and with the bracket that closes one that is open.
static void skip_to_closing_bracket(struct span *rest)
{
	for (size_t depth = 1; depth && rest->length; *rest = span_after(*rest, 1)) {
		depth += rest->start[0] == '(';
		depth -= rest->start[0] == ')';
	}
}

void nvcc_tidy_demangled(struct text *text, size_t start)
{
	AUTO(text_free) struct text tidy = { 0 };
	for (struct span rest = span_after(text_span(text), start); rest.length;) {
		bool starts_name = !tidy.length || strchr(" <(&:", tidy.chars[tidy.length - 1]);
		if (starts_name && span_eat(&rest, "_INTERNAL::"))
			continue;
		if (span_eat(&rest, "{lambda(..., ")) {
			text_add(&tidy, "{device lambda");
			skip_to_closing_bracket(&rest);
			continue;
		}
		text_add_bytes(&tidy, rest.start, 1);
		rest = span_after(rest, 1);
	}
	text->length = start;
	text->failed |= tidy.failed;
	text_add_span(text, text_span(&tidy));
}
