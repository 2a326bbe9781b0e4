#include "unit.h"

#include <stdio.h>

#include "base/hash.h"
#include "names/demangle.h"
#include "names/go.h"
#include "names/key.h"
#include "names/scope.h"
#include "view/shown_name.h"

struct example {
	const char *given, *wanted;
};

static void symbols_give_their_parent_and_role(void **state)
{
	static const struct {
		const char *symbol, *base, *role;
	} examples[] = {
		{ "main", "main", NULL },
		{ "cold.cold", "cold", "cold" },
		{ "f.constprop.0.isra.0.cold", "f", "clone" },
		{ "f._omp_fn.0.lto_priv.1", "f", "omp-region" },
		{ "f.llvm.123.cold", "f", "cold" },
		{ "f.4.extracted", "f", "part" },
		{ "f.avx2.0", "f", "clone" },
		{ "_ZL2cpii.__uniq.2206", "_ZL2cpii", NULL },
		{ "_ZGVdM8v_f", "f", "clone" },
		{ "_ZGVZ1fvE1x", "_ZGVZ1fvE1x", NULL },
		{ "get@@V2", "get", NULL },
		{ "?f@@YAHH@Z", "?f@@YAHH@Z", NULL },
		{ "runtime.cleanup", "runtime.cleanup", NULL },
		{ "call_wrapper", "call_wrapper", NULL },
		{ "_ZZ1fiE17.omp_data_sizes.2", "_ZZ1fiE17.omp_data_sizes", NULL },
		{ "_ZN1n3genEi.resume", "_ZN1n3genEi", "coroutine" },
		{ "_ZN1n3genEPZNS_3genEiE17_ZN1n3genEi.Frame.actor.cold", "_ZN1n3genEi",
		  "coroutine" },
		{ "_ZN2io4pumpEPNS_19_ZN2io4pumpEi.FrameE.actor", "_ZN2io4pumpEi", "coroutine" },
		{ "_ZN2io1K1mEPNS0_18_ZN2io1K1mEv.FrameE.destroy", "_ZN2io1K1mEv", "coroutine" },
		{ "_Z2s1P13_ZL2s1v.Frame.actor", "_ZL2s1v", "coroutine" },
		{ "dec.679e7c9b18142e349c06c40b7cf4da90", "dec", NULL },
		{ "_ZL3deci.679e7c9b18142e349c06c40b7cf4da90.cfi", "_ZL3deci", "cfi" },
		{ "dec$679e7c9b18142e349c06c40b7cf4da90.cfi_jt", "dec", "cfi" },
		{ "__cfi__Z3inci", "_Z3inci", "cfi" },
		{ "f.Tgm", "f", "clone" },
		{ "f.aes_avx2", "f", "clone" },
		{ "f.sse4_2", "f", "clone" },
		{ "f.avx10.1.5", "f", "clone" },
		{ "f.arch_x86-64-v3.0", "f", "clone" },
		{ "f._Mbf16Msve2", "f", "clone" },
		{ "f._v_zbb", "f", "clone" },
		{ "f.arch__zba__zbb", "f", "clone" },
		{ "f.cpu_power9", "f", "clone" },
		{ "f.strict_align", "f", "clone" },
		{ "f.lasx", "f", "clone" },
		{ "f$ompvariant$S2$s6$Pcpu", "f", "clone" },
		{ "_ZN2v226a20b$ompvariant$S2$s6$PcpuEi.cold", "_ZN2v24a20bEi", "clone" },
		{ "axpy._loopfn.0", "axpy", "auto-parallel" },
		{ "ramp$constprop$0$isra$1", "ramp", "clone" },
		{ "f_$_specialized_$_1", "f", "clone" },
		{ "f_$_internalized", "f", "clone" },
		{ "history$2", "history", NULL },
		{ "history___2", "history", NULL },
		{ ".omp_outlined..6.1", "", "omp-parallel" },
		{ ".omp_outlined._debug__.3", "", "omp-parallel" },
		{ ".omp_outlined..omp_outlined", "", "omp-parallel" },
		{ ".omp_task_entry..7", "", "omp-task" },
		{ "__omp_outlined___wrapper", "", "omp-parallel" },
		{ "__omp_outlined__.5_wrapper", "", "omp-parallel" },
		{ "_omp$reduction$reduction_func", "", "omp-reduction" },
		{ "f.omp_outlined_debug__.omp.reduction.reduction_func", "f", "omp-reduction" },
		{ "__omp_offloading_fe00_1a_norm_l2_l29", "norm_l2", "omp-target" },
		{ "__omp_offloading_fe00_1a__Z1fv_l2_debug___omp_outlined_debug___omp_outlined2_"
		  "wrapper",
		  "_Z1fv", "omp-parallel" },
		{ "f$_omp_fn$0$impl", "f", "omp-region" },
		{ "OUTLINED_FUNCTION_12", "", "machine-outlined" },
		{ "$_Z1kPf$_Z6calleev", "_Z6calleev", "kernel-copy" },
		{ "_Z22__device_stub__Z2k1PfiPfi", "_Z2k1Pfi", "device-stub" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		AUTO(arena_free) struct arena arena = { 0 };
		struct parsed_name name =
			expand_name(examples[i].symbol, parse_name(examples[i].symbol, &arena));
		const char *role = main_tag(&name) ? main_tag(&name)->scheme->role : NULL;
		if (!span_is(name.base, examples[i].base) ||
		    compare_strings(role, examples[i].role) != 0)
			fail_msg("%s gave %.*s as %s", examples[i].symbol, SPAN_ARGS(name.base),
				 role ? role : "nothing");
	}
}

static void a_programmers_name_fits_no_scheme(void **state)
{
	static const char *const symbols[] = {
		"do_constprop_1",
		"sys$part",
		"sys$cold",
		"mime.part",
		"mime.part2",
		"build.llvm",
		"cpu.avxSupported",
		"app.aes_decrypt",
		"start._start",
		"runtime._Gidle",
		"net/http.cold",
		"net.(*Dialer).resolver",
		"List(@Vector(4,u8)).append",
		"__cfi_check",
		"__cfi_slowpath",
	};
	for (size_t i = 0; i < COUNT_OF(symbols); i++) {
		AUTO(arena_free) struct arena arena = { 0 };
		if (!is_plain_name(parse_name(symbols[i], &arena)))
			fail_msg("%s was taken apart", symbols[i]);
	}
}

// The readable names are those of the declarations that the symbols were mangled from.
static void names_are_demangled_without_their_suffixes(void **state)
{
	static const struct example examples[] = {
		{ "_Z5parsePKc@@V1", "parse(char const*)@@V1" },
		{ "_ZL3bar.llvm.123", "bar" },
		{ "_ZN4core3ptr13drop_in_place17h0123456789abcdefE.llvm.9",
		  "core::ptr::drop_in_place" },
		{ "_RNvCs1234_7mycrate3foo", "mycrate::foo" },
		{ "_D3std5stdio4testFiZv", "std.stdio.test(int)" },
		{ "__heat_MOD_diffuse", "heat::diffuse" },
		{ "_Znot_mangled", "_Znot_mangled" },
		{ "seen.2", "seen.2" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		AUTO(text_free) struct text shown = { 0 };
		AUTO(arena_free) struct arena arena = { 0 };
		struct row row = blank_row(ROW_DATA, examples[i].given);
		row.parsed = parse_name(row.symbol, &arena);
		add_shown_name(&(struct item){ .row = &row }, 0, &shown);
		assert_string_equal(text_string(&shown), examples[i].wanted);
	}
}

static void names_past_libibertys_own_limit_are_demangled(void **state)
{
	AUTO(text_free) struct text mangled = { 0 }, shown = { 0 };
	text_printf(&mangled, "_Z3000f%02999dv", 0);
	assert_true(demangle(text_span(&mangled), &shown));
	assert_int_equal(shown.length, 3000 + strlen("()"));
}

static uint64_t key_of(const char *symbol)
{
	AUTO(text_free) struct text scratch = { 0 };
	AUTO(arena_free) struct arena arena = { 0 };
	struct parsed_name name = expand_name(symbol, parse_name(symbol, &arena));
	return hash_mix(base_key(name.base, &scratch).exact, tags_key(&name, &scratch));
}

static void keys_drop_what_changes_by_itself(void **state)
{
	static const struct example alike[] = {
		{ "f.llvm.1", "f.lto_priv.0" },
		{ "f.constprop.0", "f.constprop.7" },
		{ "get@V1", "get@@V2" },
		{ "f._omp_fn.3", "f.omp_outlined.omp_outlined.9" },
		{ "__omp_offloading_1_2_f_l5", "__omp_offloading_fe_ab_f_l77" },
		{ ".__omp_offloading_1_2_f_l5.region_id",
		  ".__omp_offloading_fe_ab_f_l77.region_id" },
		{ ".offloading.entry.__omp_offloading_1_2_f_l5",
		  ".offloading.entry.__omp_offloading_fe_ab_f_l77" },
		{ "_ZZ1fvENK3$_0clEv", "_ZZ1fvENK4$_12clEv" },
		{ "_ZZ1fvENKUliE_clEi", "_ZZ1fvENKUliE10_clEi" },
		{ "_ZZ1fvE4seen", "_ZZ1fvE4seen_0" },
		{ "_ZZ1fvE4seen", "_ZZ1fvE4seen__12_" },
		{ "_ZN1a1f17h0123456789abcdefE", "_ZN1a1f17hfedcba9876543210E" },
		// A longer crate hash moves the back reference, and the instantiating crate
		// differs.
		{ "_RINvCs1_1a1fNtB2_1TECs2_1b", "_RINvCs12345_1a1fNtB2_1TECs9_1c" },
		{ "_RINvCs1_1a1fNtB2_1TE", "_RINvCs1_1a1fNtCs1_1a1TE" },
		{ "_RNCNvC1a1f0", "_RNCNvC1a1fs0_0" },
		{ "__initcall__kmod_8250__322_1250_init6", "__initcall__kmod_8250__9_77_init6" },
		{ "__tcf_0", "__tcf_12" },
		{ "_sub_I_65535_0.0", "_sub_I_65535_1" },
		{ "_Z41__static_initialization_and_destruction_0v",
		  "_Z41__static_initialization_and_destruction_1v" },
		{ "master.0.first_", "master.1.first_" },
		{ "main.main.func1", "main.main.func12" },
		{ "a.b/c.F.func1.deferwrap1", "a.b/c.F.func2.deferwrap3" },
		{ "main.main-range1", "main.main-range2" },
		{ "__anon_7768", "__anon_261" },
		{ "a.sort__anon_14886__struct_9.swap", "a.sort__anon_14890__struct_13.swap" },
		{ "__UNIQUE_ID_ddebug881.3", "__UNIQUE_ID_ddebug963.15" },
	};
	for (size_t i = 0; i < COUNT_OF(alike); i++)
		if (key_of(alike[i].given) != key_of(alike[i].wanted))
			fail_msg("%s and %s differ", alike[i].given, alike[i].wanted);
}

static void keys_keep_different_things_apart(void **state)
{
	static const char *const symbols[] = {
		"f",
		"f1",
		"f2",
		"f.cold",
		"f.isra.0",
		"f.avx2",
		"f.avx512f",
		"f.avx10.1",
		"f.avx10.2",
		"f.cfi",
		"f$ompvariant$S2$s6$Pcpu",
		"f$ompvariant$S2$s6$Pgpu",
		"main.func1",
		"main.func2",
		"a.b/c.func1",
		"a.b/c.func2",
		"my__anon_1",
		"my__anon_2",
		"_sub_I_00099_0",
		"_sub_I_65535_0",
		"f._omp_fn.0",
		"f._omp_fn.0.cold",
		"f_omp_outlined_wrapper",
		"_ZN1AC1Ev",
		"_ZN1AC2Ev",
		"_ZN1AD0Ev",
		"_ZN1AD2Ev",
		"_ZZ1fvE3x_0",
		"_ZZ1fvE3x_1",
		"_ZZ1fvENKUliE_clEi",
		"_ZZ1fvENKUllE_clEl",
		"_RINvC1a1fhE",
		"_RINvC1a1fmE",
		"_RINvC1a1fKj1_E",
		"_RINvC1a1fKj2_E",
		"_RNvMC1aNtB2_1S1f",
		"_RNvXC1aNtB2_1SNtB2_1T1f",
	};
	for (size_t i = 0; i < COUNT_OF(symbols); i++)
		for (size_t k = 0; k < i; k++)
			if (key_of(symbols[i]) == key_of(symbols[k]))
				fail_msg("%s and %s are alike", symbols[i], symbols[k]);
}

// Such as f::<&isize> and f::<[u8]>.
static void keys_keep_rusts_small_types_apart(void **state)
{
	static const char wrappers[] = "RQSPO", types[] = "abcdefhijlmnostuxyz";
	uint64_t keys[sizeof(wrappers) * sizeof(types)];
	size_t count = 0;
	for (const char *wrapper = wrappers; *wrapper; wrapper++) {
		for (const char *type = types; *type; type++) {
			char symbol[32];
			snprintf(symbol, sizeof(symbol), "_RINvC1a1f%c%cE", *wrapper, *type);
			keys[count] = key_of(symbol);
			for (size_t earlier = 0; earlier < count; earlier++)
				if (keys[earlier] == keys[count])
					fail_msg("%s has the key of another name", symbol);
			count++;
		}
	}
}

// libiberty shows the numbers of closures and shims, and lifetimes, which the key leaves out.
static void a_key_tells_the_text_only_if_it_has_all_of_it(void **state)
{
	static const char *const symbols[] = {
		"_RINvCs1_1a1fhECs2_1b", "_RINvCs7_1a1fhECs3_1c", "_RNCNvC1a1f0",
		"_RNCNvC1a1fs0_0",	 "_RNSNvC1a1f6vtable",	  "_RNSNvC1a1fs_6vtable",
		"_RINvC1a1fFRhEuE",	 "_RINvC1a1fFG_RL0_hEuE",
	};
	AUTO(text_free) struct text scratch = { 0 }, first = { 0 }, second = { 0 };
	size_t shared = 0;
	for (size_t i = 0; i < COUNT_OF(symbols); i += 2) {
		struct name_key a = base_key(span_of(symbols[i]), &scratch);
		struct name_key b = base_key(span_of(symbols[i + 1]), &scratch);
		first.length = second.length = 0;
		assert_true(demangle(span_of(symbols[i]), &first));
		assert_true(demangle(span_of(symbols[i + 1]), &second));
		assert_true(a.look == b.look);
		bool are_alike = strcmp(text_string(&first), text_string(&second)) == 0;
		assert_int_equal(a.tells_text && b.tells_text, are_alike);
		shared += are_alike;
	}
	assert_int_equal(shared, 1);
}

// The matching of simple names goes by a short cut.
static void simple_names_have_the_usual_key(void **state)
{
	static const char *const symbols[] = {
		"main",		"_PyLong_Add",	     "sha256",
		"_Z1fv",	"_RNvC1a1f",	     "_GLOBAL__sub_I__Z1fv",
		"__tcf_0",	"_sub_I_65535_0",    "__UNIQUE_ID_x12",
		"main.f.func1", "__nv_static_1_a_f",
	};
	AUTO(arena_free) struct arena arena = { 0 };
	AUTO(text_free) struct text scratch = { 0 };
	size_t simple = 0;
	FOR_EACH_OF (symbol, symbols, COUNT_OF(symbols)) {
		if (!is_simple_name(parse_name(*symbol, &arena)))
			continue;
		struct name_key key = base_key(span_of(*symbol), &scratch);
		assert_true(key.exact == simple_key(*symbol) && key.look == key.exact);
		assert_false(key.numbered || may_be_numbered(span_of(*symbol)));
		simple++;
	}
	assert_int_equal(simple, 3);
}

static void namespaces_are_the_outermost_scope(void **state)
{
	static const struct example examples[] = {
		{ "main", "" },
		{ "parse(std::string const&)", "" },
		{ "std::pair<int, int> net::split<int>(int)", "net" },
		{ "std::vector<int> make<int>(int)", "" },
		{ "vtable for net::Socket", "net" },
		{ "(anonymous namespace)::f()", "(anonymous namespace)" },
		{ "Grid<float>::operator<(Grid<float> const&)", "Grid" },
		{ "net::Socket::operator bool() const", "net" },
		{ "<&alloc::vec::Vec<u8> as core::fmt::Debug>::fmt", "alloc" },
		{ "core::ptr::drop_in_place::<demo::Thing>", "core" },
		{ "seen.2", "" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++)
		if (!span_is(outermost_scope(span_of(examples[i].given)), examples[i].wanted))
			fail_msg("%s is not in '%s'", examples[i].given, examples[i].wanted);
}

static void go_packages_are_whole_import_paths(void **state)
{
	static const struct example examples[] = {
		{ "runtime.(*mheap).alloc", "runtime" },
		{ "example.com/app/pool.(*Pool[go.shape.*net/http.Client]).Put",
		  "example.com/app/pool" },
		{ "gopkg.in/yaml%2ev3.Load.func1", "gopkg.in/yaml.v3" },
		{ "main..inittask", "main" },
		{ "type:.eq.sync/atomic.Uint64", "sync/atomic" },
		{ "go:itab.*io/fs.PathError,error", "io/fs" },
		{ "type:.eq.[2]string", "" },
		{ "go:func.*", "" },
		{ "seen.2", "" },
		{ "operator/(A, A)", "" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		AUTO(text_free) struct text package = { 0 };
		add_go_package(go_package(span_of(examples[i].given)), &package);
		assert_string_equal(text_string(&package), examples[i].wanted);
	}
}

static void go_instances_share_their_generic_name(void **state)
{
	static const struct example examples[] = {
		{ "pool.(*Pool[go.shape.[]uint8]).Put", "pool.(*Pool[]).Put" },
		{ "slices.Sort[go.shape.int,go.shape.interface { M() }]", "slices.Sort[]" },
		{ "type:.eq.[2]string", "" },
		{ "std.algorithm.sum(int[])", "" },
		{ "name[abi:cxx11]()", "" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		AUTO(text_free) struct text name = { 0 };
		add_go_generic_name(span_of(examples[i].given), &name);
		assert_string_equal(text_string(&name), examples[i].wanted);
	}
}

static void instances_share_their_templates_name(void **state)
{
	static const struct example examples[] = {
		{ "f(std::vector<int>)", "" },
		{ "operator<<(A&, int)", "" },
		{ "void std::vector<int, std::allocator<int> >::resize<(char)1>(long)",
		  "std::vector<>::resize<>" },
		{ "bool std::operator< <int>(A<int>, A<int>)", "std::operator< <>" },
		{ "std::pair<int, int> (anonymous namespace)::f<int>(int)",
		  "(anonymous namespace)::f<>" },
		{ "Ptr<A>::operator->() const", "Ptr<>::operator->" },
		{ "core::ptr::drop_in_place::<fn(u8) -> u8>", "core::ptr::drop_in_place::<>" },
		{ "<alloc::vec::Vec<u8> as core::ops::Drop>::drop",
		  "<alloc::vec::Vec<> as core::ops::Drop>::drop" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		AUTO(text_free) struct text name = { 0 };
		add_template_name(span_of(examples[i].given), &name);
		assert_string_equal(text_string(&name), examples[i].wanted);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(symbols_give_their_parent_and_role),
		cmocka_unit_test(a_programmers_name_fits_no_scheme),
		cmocka_unit_test(names_are_demangled_without_their_suffixes),
		cmocka_unit_test(names_past_libibertys_own_limit_are_demangled),
		cmocka_unit_test(keys_drop_what_changes_by_itself),
		cmocka_unit_test(keys_keep_different_things_apart),
		cmocka_unit_test(keys_keep_rusts_small_types_apart),
		cmocka_unit_test(a_key_tells_the_text_only_if_it_has_all_of_it),
		cmocka_unit_test(simple_names_have_the_usual_key),
		cmocka_unit_test(namespaces_are_the_outermost_scope),
		cmocka_unit_test(go_packages_are_whole_import_paths),
		cmocka_unit_test(go_instances_share_their_generic_name),
		cmocka_unit_test(instances_share_their_templates_name),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
