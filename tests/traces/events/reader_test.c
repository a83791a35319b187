/* Event files: what is written is read, and damage never passes for a whole file. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/unit.h"
#include "traces/events/encoder.h"
#include "traces/events/reader.h"
#include "traces/events/run_files.h"
#include "traces/events/writer.h"
#include "traces/format/chunk.h"
#include "traces/format/reader.h"

static const hl_origin origin = {"x86-64", "threads", (const char *const[]){"./a b", NULL}, 7, {0}};
static const uint64_t frames[] = {0x401234, 0x7f0000001000, 0x401000, 0x10};
static const hl_ending exited = {HL_ENDED_EXIT, 3};

static hl_event random_event(uint64_t *seed, uint64_t *time)
{
    static const char *const texts[] = {NULL, "MPI_Recv", "<b>\"x\"\n"};
    *time += random_below(seed, 3) * random_below(seed, 100000);
    hl_event event = {.time = *time, .position = *time, .thread = 1 + random_below(seed, 9)};
    event.kind = random_below(seed, HL_EVENT_KINDS);
    event.type = random_below(seed, HL_OBJECT_TYPES);
    event.flags = random_below(seed, 128);
    event.object = random_below(seed, 0);
    event.value = random_below(seed, 2) * UINT64_MAX;
    event.extra = random_below(seed, 300);
    event.message.peer = (int)random_below(seed, 4) - 1;
    event.message.tag = (int)random_below(seed, 4) - 1;
    event.message.communicator = random_below(seed, 2);
    event.message.bytes = random_below(seed, 2) << 40;
    event.stack = (hl_stack){frames, random_below(seed, 5)};
    event.text = texts[random_below(seed, 3)];
    return event;
}

static void assert_same_event(const hl_event *got, const hl_event *wanted)
{
    assert_memory_equal(got, wanted, offsetof(hl_event, stack));
    assert_int_equal(got->stack.depth, wanted->stack.depth);
    assert_memory_equal(got->stack.frames, wanted->stack.frames, 8 * wanted->stack.depth);
    assert_string_equal(got->text ? got->text : "none", wanted->text ? wanted->text : "none");
}

/* Keeps the file after every `period` events, which makes a chunk of them. */
static void write_events(const char *path, const hl_process *process, size_t count, size_t period)
{
    hl_error err;
    hl_event_writer *writer;
    uint64_t seed = 1, time = 1000;
    assert_ok(hl_event_writer_create(&writer, path, &origin, process, &err));
    assert_ok(hl_event_writer_add_module(writer, &(hl_module){"/a", 0x401000, 0x402000}, 0, &err));
    for (size_t i = 1; i <= count; i++) {
        hl_event event = random_event(&seed, &time);
        assert_ok(hl_event_writer_add(writer, &event, &err));
        if (i % period == 0)
            assert_ok(hl_event_writer_keep(writer, process, &err));
    }
    assert_ok(hl_event_writer_finish(writer, process, exited, &err));
    hl_event_writer_free(writer);
}

/* Whatever comes must be the start of what write_events wrote. */
static hl_status read_events(hl_event_reader *reader, size_t *count, uint64_t *time, hl_error *err)
{
    uint64_t seed = 1;
    uint32_t numbers[5] = {0};
    hl_event_batch batch;
    hl_status status;
    for (*count = 0, *time = 1000; (status = hl_event_reader_next(reader, &batch, err)) == HL_OK;) {
        for (const hl_event *event = batch.events; event < batch.events + batch.count; event++) {
            hl_event wanted = random_event(&seed, time);
            assert_same_event(event, &wanted);
            uint32_t *number = &numbers[event->stack.depth];
            *number = *number ? *number : event->stack.number;
            assert_int_equal(event->stack.number, *number);
        }
        *count += batch.count;
    }
    return status;
}

static void every_field_comes_back_across_chunks(void **state)
{
    hl_error err;
    hl_event_reader *reader;
    size_t count;
    uint64_t time;
    write_events(scratch_path("a.hle"), &(hl_process){0}, 70000, SIZE_MAX);
    assert_ok(hl_event_reader_open(&reader, scratch_path("a.hle"), &err));
    assert_int_equal(read_events(reader, &count, &time, &err), HL_END);
    assert_int_equal(count, 70000);
    assert_null(hl_event_reader_flaw(reader));
    assert_int_equal(hl_event_reader_meta(reader)->ending.detail, 3);
    assert_non_null(hl_module_map_find(&hl_event_reader_meta(reader)->modules, frames[0], time));
    hl_event_reader_close(reader);
}

static void a_process_and_its_deadlock_come_back(void **state)
{
    hl_deadlock_step step = {
        {5, 5, 2, HL_EVENT_WAIT, HL_OBJECT_RWLOCK, HL_EVENT_SHARED, 0x60, .stack = {frames, 4}},
        {frames + 1, 2},
    };
    hl_process process = {HL_CLOCK_NANOSECONDS, 1, 9, -5, 77, "node", 2, 3, 4, 6, {&step, 1}};
    write_events(scratch_path("a.hle"), &process, 0, 1);
    hl_error err;
    hl_event_reader *reader;
    assert_ok(hl_event_reader_open(&reader, scratch_path("a.hle"), &err));
    const hl_process *got = hl_event_reader_process(reader);
    assert_true(got->start == 1 && got->end == 9 && got->epoch == (uint64_t)-5 && got->run == 77);
    assert_true(got->processors == 2 && got->rank == 3 && got->ranks == 4 && got->blind_spots == 6);
    assert_string_equal(got->host, "node");
    assert_int_equal(got->deadlock.count, 1);
    assert_same_event(&got->deadlock.items[0].wait, &step.wait);
    assert_memory_equal(got->deadlock.items[0].held.frames, frames + 1, 16);
    hl_event_reader_close(reader);
}

static void every_truncation_is_an_error_or_incomplete(void **state)
{
    size_t size, count, most = 0;
    write_events(scratch_path("a.hle"), &(hl_process){0}, 30, 10);
    uint8_t *bytes = read_file(scratch_path("a.hle"), &size);
    for (size_t cut = 1; cut < size; cut++) {
        hl_error err;
        hl_event_reader *reader;
        uint64_t time;
        write_file(scratch_path("cut.hle"), bytes, cut);
        if (hl_event_reader_open(&reader, scratch_path("cut.hle"), &err) != HL_OK) {
            assert_non_null(strstr(err.message, "cut short"));
            assert_int_equal(most, 0);
            continue;
        }
        assert_int_equal(read_events(reader, &count, &time, &err), HL_END);
        assert_non_null(strstr(hl_event_reader_flaw(reader), "cut short"));
        assert_int_equal(hl_event_reader_process(reader)->end, count ? time : 0);
        assert_true(count == most || count == most + 10);
        most = count;
        hl_event_reader_close(reader);
    }
    assert_int_equal(most, 30);
    free(bytes);
}

static void every_flipped_byte_is_an_error_that_says_where(void **state)
{
    size_t size, count;
    write_events(scratch_path("a.hle"), &(hl_process){0}, 30, 10);
    uint8_t *bytes = read_file(scratch_path("a.hle"), &size);
    for (size_t at = 0; at < size; at++) {
        hl_error err;
        hl_event_reader *reader;
        uint64_t time;
        bytes[at] ^= 1 << at % 8;
        write_file(scratch_path("flipped.hle"), bytes, size);
        bytes[at] ^= 1 << at % 8;
        hl_status status = hl_event_reader_open(&reader, scratch_path("flipped.hle"), &err);
        if (status == HL_OK)
            status = read_events(reader, &count, &time, &err);
        assert_fails(status, "flipped.hle: byte ");
        assert_in_range(strtoul(strstr(err.message, "byte ") + 5, NULL, 10), 0, at);
        hl_event_reader_close(reader);
    }
    free(bytes);
}

/* A trace with no branches. `events` may be NULL. */
static void write_trace(const char *path, const uint8_t *events, size_t size)
{
    hl_error err;
    hl_chunk_sink sink = {.stream = fopen(path, "w")};
    hl_bytes parts[3] = {0};
    const char *types[] = {HL_CHUNK_META, events ? HL_CHUNK_EVENTS : "more", HL_CHUNK_META};
    hl_meta_put_origin(&parts[0], &origin);
    hl_bytes_put(&parts[1], events, size);
    hl_meta_put_ending(&parts[2], exited);
    for (size_t i = 0; i < 3; i++) {
        assert_ok(hl_chunk_write(&sink, types[i], (hl_position){0}, &parts[i], 1, &err));
        hl_bytes_free(&parts[i]);
    }
    fclose(sink.stream);
    hl_chunk_sink_free(&sink);
}

static void a_trace_holds_events_and_later_kinds_and_fields_are_passed_over(void **state)
{
    // clang-format off
    const uint8_t chunk[] = {
        1,  1, 2, 0x20, 0x04,  0,  2, 13,   /* positions; the stack 0x10, 0x12; two events */
        99, 0, 1, 0x02, 5,                  /* of a later kind */
        9, 1, 2, 0x83, 0x40, 1, 0x60, 7,    /* acquires a mutex, with a later field */
        10, 1,  20, 2,
    };
    // clang-format on
    const char *path = scratch_path("a.hlt");
    write_trace(path, chunk, sizeof chunk);
    assert_int_equal(hl_event_source_of(path), HL_EVENTS_IN_TRACE);
    hl_error err;
    hl_event_reader *reader;
    hl_event_batch batch;
    assert_ok(hl_event_reader_open(&reader, path, &err));
    assert_int_equal(hl_event_reader_process(reader)->clock, HL_CLOCK_INSTRUCTIONS);
    assert_ok(hl_event_reader_next(reader, &batch, &err));
    assert_int_equal(batch.count, 1);
    assert_same_event(batch.events, &(hl_event){30, 3, 2, HL_EVENT_ACQUIRE, HL_OBJECT_MUTEX, 0,
                                                0x60, .stack = {(uint64_t[]){0x10, 0x12}, 2}});
    hl_event_reader_close(reader);
}

static void the_encoder_writes_the_manuals_example(void **state)
{
    const char wanted[] =
        "\x00\x01\x02\x20\x04\x00\x02\x0b\x09\x01\x02\x03\x01\x60\x0a\x01\x02\x02\x60\x64\x1e";
    hl_event take = {100,
                     0,
                     2,
                     HL_EVENT_ACQUIRE,
                     HL_OBJECT_MUTEX,
                     0,
                     0x60,
                     .stack = {(uint64_t[]){0x10, 0x12}, 2}};
    hl_event give = {130, 0, 2, HL_EVENT_RELEASE, HL_OBJECT_MUTEX, 0, 0x60};
    hl_error err;
    hl_event_encoder *encoder;
    assert_ok(hl_event_encoder_create(&encoder, HL_CLOCK_NANOSECONDS, &err));
    assert_ok(hl_event_encoder_add(encoder, &take, &err));
    assert_ok(hl_event_encoder_add(encoder, &give, &err));
    assert_fails(hl_event_encoder_add(encoder, &take, &err), "out of order");
    const hl_bytes *parts;
    hl_bytes joined = {0};
    for (size_t i = 0, count = hl_event_encoder_take(encoder, &parts); i < count; i++)
        hl_bytes_put(&joined, parts[i].data.items, parts[i].data.count);
    assert_int_equal(joined.data.count, sizeof wanted - 1);
    assert_memory_equal(joined.data.items, wanted, sizeof wanted - 1);
    hl_bytes_free(&joined);
    hl_event_encoder_free(encoder);
}

static void each_reader_names_the_command_for_the_other_kind_of_file(void **state)
{
    hl_error err;
    hl_event_reader *events;
    hl_reader *branches;
    write_trace(scratch_path("a.hlt"), NULL, 0);
    write_events(scratch_path("a.hle"), &(hl_process){0}, 1, 1);
    assert_int_equal(hl_event_source_of(scratch_path("a.hlt")), HL_EVENTS_NONE);
    assert_int_equal(hl_event_source_of(scratch_path("a.hle")), HL_EVENTS_IN_FILE);
    assert_fails(hl_event_reader_open(&events, scratch_path("a.hlt"), &err), "record --sync");
    assert_fails(hl_reader_open(&branches, scratch_path("a.hle"), NULL, &err), "hotloop locks");
}

static void a_runs_files_come_by_rank_without_those_of_another_run(void **state)
{
    write_events(scratch_path("r.hle"), &(hl_process){.run = 5}, 0, 1);
    write_events(scratch_path("r.1.hle"), &(hl_process){.run = 5, .rank = 2, .ranks = 3}, 0, 1);
    write_events(scratch_path("r.2.1.hle"), &(hl_process){.run = 5, .ranks = 3}, 0, 1);
    write_events(scratch_path("r.3.hle"), &(hl_process){.run = 4, .rank = 1, .ranks = 3}, 0, 1);
    write_events(scratch_path("r.old.hle"), &(hl_process){.run = 5}, 0, 1);
    hl_error err;
    hl_named_runs runs;
    assert_ok(hl_run_files_find(&runs, (const char *[]){scratch_path("r.hle"), NULL}, &err));
    hl_run_files found = runs.items[0];
    assert_int_equal(found.files.count, 3);
    assert_string_equal(found.files.items[0].path, scratch_path("r.2.1.hle"));
    assert_string_equal(found.files.items[1].path, scratch_path("r.1.hle"));
    assert_string_equal(found.files.items[2].path, scratch_path("r.hle"));
    assert_int_equal(found.stale.count, 1);
    assert_string_equal(found.stale.items[0], scratch_path("r.3.hle"));
    hl_named_runs_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back_across_chunks),
        cmocka_unit_test(a_process_and_its_deadlock_come_back),
        cmocka_unit_test(every_truncation_is_an_error_or_incomplete),
        cmocka_unit_test(every_flipped_byte_is_an_error_that_says_where),
        cmocka_unit_test(a_trace_holds_events_and_later_kinds_and_fields_are_passed_over),
        cmocka_unit_test(the_encoder_writes_the_manuals_example),
        cmocka_unit_test(each_reader_names_the_command_for_the_other_kind_of_file),
        cmocka_unit_test(a_runs_files_come_by_rank_without_those_of_another_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
