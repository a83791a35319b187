/* Matching MPI's messages across ranks, and the time lost to late senders. Rank n has row n. */
#include "tests/sim/threads/runs.h"

#include "sim/threads/load.h"

static const char *write_rank(uint32_t rank, uint32_t ranks, const char *text)
{
    char name[32];
    sprintf(name, "rank-%u.hle", rank);
    return write_events(name, (hl_process){.rank = rank, .ranks = ranks}, 1, text);
}

static hl_thread_run *run_of_pair(const char *first, const char *second)
{
    return load_run((const char *[]){write_rank(1, 2, second), write_rank(0, 2, first), NULL});
}

/* Rank 0 sends at 100 to rank 1, which has waited since 10 and passes it on at 120 to rank 2. */
static hl_thread_run *relay(void)
{
    return load_run((const char *[]){
        write_rank(
            0, 3, "0 1 start\n100 1 wait mpi\n100 1 send peer=1 bytes=8 at=0x10\n101 1 resume mpi"),
        write_rank(1, 3,
                   "10 1 wait mpi at=0x20\n10 1 post peer=0\n105 1 receive peer=0 bytes=8\n"
                   "105 1 resume mpi\n"
                   "120 1 wait mpi\n120 1 send peer=2 bytes=16 at=0x30\n121 1 resume mpi"),
        write_rank(2, 3,
                   "0 1 wait mpi at=0x40\n0 1 post peer=1\n125 1 receive peer=1 bytes=16\n"
                   "125 1 resume mpi\n130 1 end"),
        NULL});
}

static void lateness_is_caused_where_the_sender_was_not_itself_waiting(void **state)
{
    hl_error err;
    hl_thread_run *run = relay();
    hl_message_totals late;
    assert_ok(hl_sum_late_senders(&late, run, &HL_WHOLE_RUN, &err));
    assert_int_equal(late.count, 2);
    assert_int_equal(late.items[0].from, 0);
    assert_int_equal(late.items[0].late, 90);
    assert_int_equal(late.items[0].caused, 90);
    assert_string_equal(where(run, late.items[0].send_site), "0x10");
    assert_string_equal(where(run, late.items[0].receive_site), "0x20");
    assert_int_equal(late.items[1].late, 120);
    assert_int_equal(late.items[1].caused, 120 - 95);
    free(late.items);

    assert_ok(hl_sum_message_matrix(&late, run, &(hl_selection){110, 200}, &err));
    assert_int_equal(late.count, 1);
    assert_int_equal(late.items[0].bytes, 16);
    assert_int_equal(late.items[0].late, 10);
    free(late.items);
    hl_thread_run_free(run);
}

static void the_critical_path_follows_messages(void **state)
{
    hl_thread_run *run = relay();
    const uint64_t expected[][2] = {{0, 100}, {1, 105}, {1, 120}, {2, 125}, {2, 130}};
    size_t found = 0;
    for (size_t i = 0; i < run->critical_path.count && found < HL_LENGTH(expected); i++) {
        assert_int_equal(run->critical_path.items[i].thread, expected[found][0]);
        found += run->critical_path.items[i].end == expected[found][1];
    }
    assert_int_equal(found, HL_LENGTH(expected));
    hl_thread_run_free(run);
}

static void messages_match_by_tag_and_by_the_order_of_posting(void **state)
{
    hl_thread_run *run = run_of_pair("10 1 send peer=1 tag=7 bytes=1\n"
                                     "20 1 send peer=1 tag=5 bytes=2\n"
                                     "30 1 send peer=1 tag=5 bytes=3\n"
                                     "40 1 send peer=1 tag=9 bytes=4\n",
                                     "1 1 post 1 peer=0 tag=5\n"
                                     "2 1 post 2 peer=-1 tag=-1\n"
                                     "50 1 receive 2 peer=0 tag=5 bytes=3\n"
                                     "60 1 receive 1 peer=0 tag=5 bytes=2\n"
                                     "70 1 receive peer=0 tag=7 bytes=1\n");
    assert_int_equal(run->transfers.count, 3);
    assert_int_equal(run->unmatched, 1);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(run->transfers.items[i].bytes, i + 1);
        assert_int_equal(run->transfers.items[i].received, 70 - 10 * i);
        assert_int_equal(run->transfers.items[i].awaited, run->transfers.items[i].sent);
    }
    hl_thread_run_free(run);
}

static void a_wait_for_several_messages_is_lost_once(void **state)
{
    hl_error err;
    hl_thread_run *run = run_of_pair("40 1 send peer=1\n70 1 send peer=1",
                                     "1 1 post 1\n2 1 post 2\n10 1 wait mpi\n"
                                     "80 1 receive 1\n80 1 receive 2\n80 1 resume mpi");
    hl_message_totals matrix;
    assert_ok(hl_sum_message_matrix(&matrix, run, &HL_WHOLE_RUN, &err));
    assert_int_equal(matrix.items[0].messages, 2);
    assert_int_equal(matrix.items[0].late_messages, 1);
    assert_int_equal(matrix.items[0].late, 60);
    free(matrix.items);
    hl_thread_run_free(run);
}

static void a_receiver_that_probes_first_waits_for_the_sender_there(void **state)
{
    hl_error err;
    hl_thread_run *run =
        run_of_pair("70 1 send peer=1", "10 1 wait mpi call=MPI_Probe at=0x10\n72 1 resume mpi\n"
                                        "80 1 wait mpi call=MPI_Recv at=0x20\n80 1 post\n"
                                        "81 1 receive\n81 1 resume mpi");
    hl_message_totals late;
    assert_ok(hl_sum_late_senders(&late, run, &HL_WHOLE_RUN, &err));
    assert_int_equal(late.count, 1);
    assert_int_equal(late.items[0].late, 60);
    assert_string_equal(where(run, late.items[0].receive_site), "0x10");
    free(late.items);
    hl_thread_run_free(run);
}

static void a_collective_and_the_end_of_mpi_wait_for_the_last_rank(void **state)
{
    hl_thread_run *run = run_of_pair("10 1 wait mpi\n10 1 collective peer=-1\n52 1 resume mpi\n"
                                     "90 1 wait mpi call=MPI_Finalize\n95 1 resume mpi",
                                     "50 1 wait mpi\n50 1 collective peer=-1\n51 1 resume mpi\n"
                                     "60 1 wait mpi call=MPI_Finalize\n96 1 resume mpi");
    const hl_wait *first = run->threads.items[0].waits.items,
                  *second = run->threads.items[1].waits.items;
    assert_int_equal(first[0].by, 1);
    assert_int_equal(first[0].woken, 50);
    assert_int_equal(second[0].by, HL_NO_THREAD);
    assert_int_equal(second[1].by, 0);
    assert_int_equal(second[1].woken, 90);
    hl_thread_run_free(run);
}

static void a_nonblocking_collective_waits_where_its_request_completes(void **state)
{
    hl_thread_run *run = run_of_pair("10 1 wait mpi\n10 1 collective 1 peer=-1\n11 1 resume mpi\n"
                                     "20 1 wait mpi\n52 1 sent 1 peer=-1\n52 1 resume mpi",
                                     "50 1 wait mpi\n50 1 collective 7 peer=-1\n51 1 resume mpi");
    const hl_wait *waits = run->threads.items[0].waits.items;
    assert_int_equal(waits[0].by, HL_NO_THREAD);
    assert_int_equal(waits[1].by, 1);
    assert_int_equal(waits[1].woken, 50);
    assert_int_equal(run->unmatched, 0);
    hl_thread_run_free(run);
}

static void a_run_without_one_of_its_ranks_is_incomplete(void **state)
{
    hl_thread_run *run = load_run((const char *[]){write_rank(0, 2, "1 1 start"), NULL});
    assert_string_equal(run->flaw, "only 1 of its 2 ranks have a file");
    hl_thread_run_free(run);
}

static void files_of_different_runs_are_refused(void **state)
{
    hl_error err;
    hl_thread_run *run;
    const char *paths[] = {write_events("a.hle", (hl_process){.run = 1}, 1, "1 1 start"),
                           write_events("b.hle", (hl_process){.run = 2}, 1, "1 1 start"), NULL};
    assert_fails(hl_thread_run_load(&run, paths, NULL, 0, &err), "are from different runs");
    assert_null(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lateness_is_caused_where_the_sender_was_not_itself_waiting),
        cmocka_unit_test(the_critical_path_follows_messages),
        cmocka_unit_test(messages_match_by_tag_and_by_the_order_of_posting),
        cmocka_unit_test(a_wait_for_several_messages_is_lost_once),
        cmocka_unit_test(a_receiver_that_probes_first_waits_for_the_sender_there),
        cmocka_unit_test(a_collective_and_the_end_of_mpi_wait_for_the_last_rank),
        cmocka_unit_test(a_nonblocking_collective_waits_where_its_request_completes),
        cmocka_unit_test(a_run_without_one_of_its_ranks_is_incomplete),
        cmocka_unit_test(files_of_different_runs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
