/* Shortening and matching, on names as c++filt writes them. */
#include "traces/symbols/names.h"

#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "tests/support/unit.h"

static const char total[] = "int geo::total<int, 3>(std::vector<geo::Vec<int, 3>, "
                            "std::allocator<geo::Vec<int, 3> > > const&)";

static void templates_are_shortened_and_other_names_are_not(void **state)
{
    static const char *const cases[][2] = {
        {total, "geo::total<int, 3>(std::vector<...> const&)"},
        {"void std::sort<char const**, by_length>(char const**, char const**, by_length) [clone "
         ".isra.0]",
         "std::sort<...>(...)"},
        {"std::pair<int, int> (anonymous namespace)::split<long>(long)", "split<long>(long)"},
        {"bool std::operator< <char, std::char_traits<char> >(int)", "std::operator< <...>(int)"},
        {"void* operator new<arena>(unsigned long)", "operator new<arena>(unsigned long)"},
        {"std::map<int, int, std::less<int> >::operator->() const",
         "std::map<...>::operator->() const"},
        {"decltype (f((1)>(2))) call<int>(int)", "call<int>(int)"},
        {"<alloc::vec::Vec<T> as core::iter::Extend<T>>::extend", "alloc::vec::Vec<T>::extend"},
        {"app::apply::<fn(u32) -> u32, alloc::string::String>", "app::apply::<...>"},
        {"Box::operator<<(int)", "Box::operator<<(int)"},
        {"non-virtual thunk to Box::fill(int)", "non-virtual thunk to Box::fill(int)"},
        {"never<closed(", "never<closed("},
        {"=1<no template of any language>", "=1<no template of any language>"},
        {"", ""},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        char *once = hl_name_shorten(cases[i][0]), *twice = hl_name_shorten(once);
        assert_string_equal(once, cases[i][1]);
        assert_string_equal(twice, once);
        assert_true(hl_name_matches(once, cases[i][0]));
        free(once);
        free(twice);
    }
}

static void a_narrow_column_keeps_the_end_of_a_name(void **state)
{
    char name[] = "core::slice::sort::merge(int, int)";
    hl_name_squeeze(name, 34);
    assert_string_equal(name, "core::slice::sort::merge(int, int)");
    hl_name_squeeze(name, 24);
    assert_string_equal(name, "core::slice::sort::merge");
    hl_name_squeeze(name, 16);
    assert_string_equal(name, "...::sort::merge");
}

static void a_name_matches_without_its_types_but_not_in_part(void **state)
{
    static const char *const right[] = {total, "geo::total", "geo::total<int, 3>", "*::total",
                                        "int geo::*"};
    static const char *const wrong[] = {"int", "geo", "geo::tot", "geo::total<int, 4>",
                                        "std::vector"};
    for (size_t i = 0; i < HL_LENGTH(right); i++) {
        assert_true(hl_name_matches(right[i], total));
        assert_false(hl_name_matches(wrong[i], total));
    }
    assert_true(hl_name_matches("std::operator<", "bool std::operator< <char>(int)"));
    assert_true(hl_name_matches("app::apply", "app::apply::<u32>"));
    assert_true(hl_name_is("std::list::size", "std::__cxx11::list<int>::size"));
    assert_false(hl_name_is("main", "main::{lambda()#1}::operator()"));
}

/* The sanitizers watch that no form outgrows its name. */
static void any_text_is_safe(void **state)
{
    static const char *const pieces[] = {
        "<",        ">",  "(",        ")",    "{",  "}", "[abi:",
        " ",        "::", "operator", " as ", "->", "f", "long_enough_to_be_cut",
        " [clone ", "]"};
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[512] = "", *end = text;
        for (int i = 0; i < round % 16; i++) {
            seed = seed * 1664525 + 1013904223;
            end = stpcpy(end, pieces[seed >> 28]);
        }
        char *name = strdup(text), *shortened = hl_name_shorten(name);
        assert_true(strlen(shortened) <= strlen(name));
        assert_false(hl_name_matches("absent", name));
        hl_name_squeeze(name, 10);
        assert_true(strlen(name) <= strlen(text));
        free(shortened);
        free(name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(templates_are_shortened_and_other_names_are_not),
        cmocka_unit_test(a_narrow_column_keeps_the_end_of_a_name),
        cmocka_unit_test(a_name_matches_without_its_types_but_not_in_part),
        cmocka_unit_test(any_text_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
