/* A file from elsewhere may hold events in any order. Whatever they are, the sums must hold. */
#include "sim/report/thread_tables.h"
#include "tests/sim/threads/runs.h"

static const char *write_nonsense(uint64_t *seed, uint32_t rank)
{
    static const char *const flags[] = {"",    "",       "",         "shared",
                                        "try", "failed", "implicit", "runtime"};
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (uint64_t i = 0, time = 0; i < 400; i++, time += random_below(seed, 3)) {
        static const hl_event_kind common[] = {HL_EVENT_WAIT, HL_EVENT_RESUME, HL_EVENT_ACQUIRE};
        hl_event_kind kind = random_below(seed, 2) ? common[random_below(seed, HL_LENGTH(common))]
                                                   : random_below(seed, HL_EVENT_KINDS);
        fprintf(out, "%lu %lu %s %s %s", time, 1 + random_below(seed, 4), hl_event_kind_name(kind),
                hl_object_type_name(1 + random_below(seed, HL_OBJECT_TYPES - 1)),
                flags[random_below(seed, HL_LENGTH(flags))]);
        fprintf(out, " %lu value=%lu extra=%lu peer=%lu at=%lu\n", random_below(seed, 6),
                random_below(seed, 2) * random_below(seed, 1000), random_below(seed, 4),
                random_below(seed, 3), 1 + random_below(seed, 3));
    }
    fclose(out);
    const char *path = write_events(rank ? "b.hle" : "a.hle",
                                    (hl_process){.rank = rank, .ranks = 2}, 1000 * 1000, text);
    free(text);
    return path;
}

static void assert_consistent(const hl_thread_run *run)
{
    for (const hl_thread *row = run->threads.items; row < run->threads.items + run->threads.count;
         row++) {
        hl_thread_times times = hl_thread_times_of(row, 0, UINT64_MAX);
        assert_int_equal(times.alive, row->end - row->start);
        for (int state = 0; state < HL_STATES; state++) {
            assert_true(times.in[state] <= times.alive);
            times.alive -= times.in[state];
        }
        assert_int_equal(times.alive, 0);
    }
    for (size_t i = 1; i < run->critical_path.count; i++)
        assert_int_equal(run->critical_path.items[i].start, run->critical_path.items[i - 1].end);
}

static void any_events_give_consistent_answers(void **state)
{
    hl_error err;
    hl_database db;
    assert_ok(hl_database_open(&db, NULL, HL_DATABASE_SCRATCH, &err));
    for (uint64_t round = 1; round <= test_rounds(30, 2000); round++) {
        uint64_t seed = round;
        const char *paths[3] = {write_nonsense(&seed, 0)};
        paths[1] = write_nonsense(&seed, 1);
        hl_thread_run *run = load_run(paths);
        assert_consistent(run);
        hl_run_hash hash;
        int64_t overblamed;
        assert_ok(hl_thread_run_store(&db, run, &hash, &err));
        assert_ok(hl_database_number(
            &db, &overblamed, &err,
            "SELECT count(*) FROM locks l WHERE run = %Q AND wait_seconds + 1e-9 < (SELECT"
            " total(blocking_seconds) FROM lock_holders WHERE (run, lock) = (l.run, l.lock))",
            hash.text));
        assert_int_equal(overblamed, 0);
        assert_ok(hl_database_run(&db, &err, "DELETE FROM lock_holders"));
        hl_thread_run_free(run);
    }
    hl_database_close(&db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_events_give_consistent_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
