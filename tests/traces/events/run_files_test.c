/* Which traces make up a run, given the names that a user typed. */
#include "traces/events/run_files.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/unit.h"
#include "traces/format/writer.h"

static const hl_ending exited = {.kind = HL_ENDED_EXIT};

/* Process 100 + n runs 10 + n instructions, where n is its number. A first file lists `others`. */
static void write_member(const char *name, hl_run_place place, uint32_t others, hl_ending ending)
{
    hl_error err;
    hl_writer *writer;
    hl_origin origin = {"", "valgrind", (const char *[]){name, NULL}, 100 + place.number, place};
    assert_ok(hl_writer_create(&writer, scratch_path(name), &origin, &err));
    assert_ok(hl_writer_add(writer, 1, &(hl_branch){16, 32, 10 + place.number, HL_JUMP}, 1, &err));
    hl_member_list member_list = {0};
    for (uint32_t n = 1; n <= others; n++)
        assert_true(hl_member_list_add(&member_list,
                                       (hl_run_member){n, 100 + n, 10 + n, (char[]){"worker"}}));
    if (others)
        hl_writer_add_member_list(writer, &member_list);
    assert_ok(hl_writer_finish(writer, ending, &err));
    hl_member_list_free(&member_list);
    hl_writer_free(writer);
}

static hl_run_place place_of(uint64_t run, uint32_t number)
{
    return (hl_run_place){.run = run, .recorder = run, .number = number};
}

/* The names are separated by spaces. */
static hl_named_runs find(const char *names)
{
    char *copy = strdup(names), *rest = copy, *paths[8] = {0};
    size_t count = 0;
    for (const char *name; (name = strtok_r(rest, " ", &rest));)
        paths[count++] = strdup(scratch_path(name));
    hl_named_runs runs;
    hl_error err;
    assert_ok(hl_run_files_find(&runs, (const char *const *)paths, &err));
    while (count)
        free(paths[--count]);
    free(copy);
    return runs;
}

static void a_pattern_gives_each_run_once_and_each_process_once(void **state)
{
    write_member("a.hlt", place_of(5, 0), 2, exited);
    write_member("a.1.hlt", place_of(5, 1), 0, exited);
    write_member("a.2.hlt", place_of(5, 2), 0, exited);
    write_member("b.hlt", place_of(7, 0), 0, exited);
    hl_named_runs runs = find("a.2.hlt b.hlt a.hlt a.2.hlt");
    assert_int_equal(runs.count, 2);
    const hl_run_files *run = &runs.items[0];
    assert_string_equal(run->path, scratch_path("a.hlt"));
    assert_true(run->whole && !run->flaw && !run->note);
    assert_int_equal(run->files.count, 3);
    for (uint32_t n = 0; n < 3; n++) {
        assert_int_equal(run->files.items[n].place.number, n);
        assert_int_equal(run->files.items[n].process, 100 + n);
        assert_int_equal(run->files.items[n].insns, 10 + n);
    }
    assert_string_equal(run->files.items[1].program, "a.1.hlt");
    assert_int_equal(runs.items[1].files.count, 1);
    hl_named_runs_free(&runs);
}

static void members_that_are_missing_or_foreign_are_described(void **state)
{
    write_member("c.hlt", place_of(5, 0), 2, exited);
    write_member("c.2.hlt", place_of(7, 2), 0, exited);
    hl_named_runs runs = find("c.hlt");
    const hl_run_files *run = runs.items;
    assert_int_equal(run->files.count, 1);
    assert_int_equal(run->missing.count, 2);
    assert_true(!run->missing.items[0].foreign && run->missing.items[1].foreign);
    assert_string_equal(run->missing.items[1].path, scratch_path("c.2.hlt"));
    assert_int_equal(run->missing.items[1].member.insns, 12);
    assert_non_null(strstr(run->flaw, "c.1.hlt (worker) is missing, and 1 more"));
    hl_named_runs_free(&runs);
}

static void the_first_file_of_a_rank_stands_for_that_rank(void **state)
{
    write_member("m.hlt", (hl_run_place){5, 10, 0, 3, 0, 0}, 0, exited);
    write_member("m.1.hlt", (hl_run_place){5, 11, 1, 3, 0, 0}, 1, exited);
    write_member("m.1.1.hlt", (hl_run_place){5, 11, 1, 3, 1, 0}, 0, exited);
    hl_named_runs runs = find("m.1.hlt");
    assert_int_equal(runs.items->files.count, 2);
    assert_true(!runs.items->whole && !runs.items->flaw);
    hl_named_runs_free(&runs);
    runs = find("m.hlt");
    assert_int_equal(runs.items->files.count, 3);
    assert_string_equal(runs.items->flaw, "only 2 of its 3 ranks have a file");
    hl_named_runs_free(&runs);
}

static void a_trace_that_states_no_place_is_alone_and_noted_if_it_may_not_be(void **state)
{
    write_member("s.hlt", (hl_run_place){0}, 0, exited);
    write_member("s.1.hlt", (hl_run_place){0}, 0, exited);
    write_member("x.hlt", (hl_run_place){0}, 0, (hl_ending){.kind = HL_ENDED_EXEC});
    hl_named_runs runs = find("s.hlt s.1.hlt x.hlt s.hlt");
    assert_int_equal(runs.count, 3);
    for (size_t i = 0; i < 3; i++)
        assert_true(runs.items[i].files.count == 1 && !runs.items[i].flaw);
    assert_non_null(strstr(runs.items[0].note, "s.1.hlt may be one"));
    assert_null(runs.items[1].note);
    assert_non_null(strstr(runs.items[2].note, "exec"));
    hl_named_runs_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_gives_each_run_once_and_each_process_once),
        cmocka_unit_test(members_that_are_missing_or_foreign_are_described),
        cmocka_unit_test(the_first_file_of_a_rank_stands_for_that_rank),
        cmocka_unit_test(a_trace_that_states_no_place_is_alone_and_noted_if_it_may_not_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
