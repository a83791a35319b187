/* Study files, and the grids that they make. */
#include "sim/study/study.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/study/grid.h"
#include "tests/support/unit.h"

static hl_error err;

static hl_status load(hl_study *study, const char *text)
{
    write_file(scratch_path("s.ini"), text, strlen(text));
    *study = (hl_study){.setup = HL_SETUP_DEFAULTS};
    return hl_study_load(study, scratch_path("s.ini"), &err);
}

/* Each design as "variant:entries/ways/stack_depth". */
static void assert_grid(const hl_study *study, const char *expected)
{
    hl_grid grid;
    char text[512] = "", *at = text;
    assert_ok(hl_grid_build(&grid, study, &err));
    for (size_t i = 0; i < grid.designs.count; i++) {
        const hl_grid_design *design = &grid.designs.items[i];
        const hl_config *config = &design->point.config;
        at += sprintf(at, "%s%s:%u/%u/%u", i ? " " : "", design->variant ? design->variant : "",
                      config->entries, config->ways, config->stack_depth);
    }
    hl_grid_free(&grid);
    assert_string_equal(text, expected);
}

static void a_higher_layer_replaces_a_keys_values(void **state)
{
    static const char base[] = "ways = 8\nstack_depth = 5\n";
    write_file(scratch_path("base.ini"), base, strlen(base));
    hl_study study;
    assert_ok(load(&study, "[variant a]\nstack_depth = 3\n"
                           "[vary]\nentries = 8, 16\nways = 1..2\n"
                           "[variant b]\nentries = 4\nconfig = base.ini\n"));
    assert_grid(&study, "a:8/1/3 a:8/2/3 a:16/1/3 a:16/2/3 b:4/1/5 b:4/2/5");
    assert_ok(hl_layer_assign(&study.overrides, "ways=4,entries=32", &err));
    assert_grid(&study, "a:32/4/3 b:32/4/5");
    hl_study_free(&study);
}

static void how_a_file_was_saved_makes_no_difference(void **state)
{
    static const char *const texts[] = {
        "[study]\ntraces=a#1.hlt,/b c.hlt\ntop_k=3\n[variant "
        "x;y]\nentries=4,8\nways=2\nstack_depth=1",
        "\xef\xbb\xbf[Study] ; c\r\n  Traces = \"a#1.hlt\"\r\n\ttraces: '/b c.hlt',\r\ntop-k = 3 # "
        "c\r\n"
        "[ variant \"x;y\" ];c\r\n  entries = \"4, 8\"\r\n  WAYS\xc2\xa0=\xc2\xa0"
        "2\r\nstack-depth=1\r\n",
        "# c\rtraces=a#1.hlt , /b c.hlt\rtop_k=3\r\r[variant "
        "x;y]\rentries=4..8:4\rways=2\rstack_depth=1\r",
    };
    for (size_t i = 0; i < HL_LENGTH(texts); i++) {
        hl_study study;
        assert_ok(load(&study, texts[i]));
        assert_int_equal(study.traces.count, 2);
        assert_string_equal(study.traces.items[0], scratch_path("a#1.hlt"));
        assert_string_equal(study.traces.items[1], "/b c.hlt");
        assert_int_equal(study.setup.scoring.top_k, 3);
        assert_grid(&study, "x;y:4/2/1 x;y:8/2/1");
        hl_study_free(&study);
    }
}

static void a_mistake_is_named_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"\n[stuyd]\n", "s.ini:2: expected [study]"},
        {"[study\n", "s.ini:1: expected ']'"},
        {"[vary]\r\nentries\r\n", "s.ini:2: expected 'key = value'"},
        {"[vary]\nentries =\n", "s.ini:2: entries has no value"},
        {"[vary]\nentries = 64;128\n", "not '64;128'"},
        {"[vary]\nways = 1\n[detector]\nways = 2\n", "s.ini:4: ways is given twice"},
        {"[study]\nskip = 1\nskip = 1\n", "s.ini:3: skip is given twice"},
        {"[study]\nways = 1\n", "belongs under [detector]"},
        {"[study]\ntrace = a\n", "did you mean 'traces'?"},
        {"[study]\ntop_k = 0\n", "above 0"},
        {"[study]\npreset = huge\n", "s.ini:2: the preset"},
        {"[variant]\n", "needs a name"},
        {"[variant a]\n[variant a]\n", "s.ini:2: there is already"},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        hl_study study;
        assert_fails(load(&study, cases[i][0]), cases[i][1]);
        hl_study_free(&study);
    }
}

static void mangled_files_load_or_are_refused(void **state)
{
    static const char text[] = "[study]\ntraces = 'a', b\nstart_at = f\n[vary]\nipc = 1..4:x2, 8\n"
                               "[variant v] ; c\nengine = rtl, m.so\nseed = 1..9:3\n";
    static const char noise[] = "[]=:;#,.'\" \r\n0x\xc2\xff";
    uint64_t seed = 1;
    unsigned loaded = 0, rounds = test_rounds(300, 20000);
    for (unsigned round = 0; round < rounds; round++) {
        char mangled[sizeof text];
        memcpy(mangled, text, sizeof text);
        for (int i = 0; i < 2; i++)
            mangled[random_below(&seed, sizeof text - 1)] =
                noise[random_below(&seed, sizeof noise)];
        hl_study study;
        if (load(&study, mangled) == HL_OK)
            loaded++;
        else
            assert_non_null(strstr(err.message, "s.ini:"));
        hl_study_free(&study);
    }
    assert_in_range(loaded, 1, rounds - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_higher_layer_replaces_a_keys_values),
        cmocka_unit_test(how_a_file_was_saved_makes_no_difference),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(mangled_files_load_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
