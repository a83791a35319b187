/*
 * A record is its kind and a block of fields. Later versions may add kinds, and fields at the end
 * of a block; both are passed over here. Each kind's writer stands beside its reader.
 */
#include "traces/format/meta.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "traces/format/batch.h"

enum {
    RECORD_ORIGIN = 1,
    RECORD_MODULE,
    RECORD_THREAD_END,
    RECORD_ENDING,
    RECORD_PLACE,
    RECORD_MEMBER_LIST
};

void hl_meta_put_origin(hl_bytes *out, const hl_origin *origin)
{
    size_t words = 0;
    while (origin->command && origin->command[words])
        words++;
    hl_bytes fields = {0};
    hl_bytes_put_string(&fields, origin->architecture);
    hl_bytes_put_string(&fields, origin->source);
    hl_bytes_put_number(&fields, origin->process);
    hl_bytes_put_number(&fields, words);
    for (size_t i = 0; i < words; i++)
        hl_bytes_put_string(&fields, origin->command[i]);
    hl_bytes_put_record(out, RECORD_ORIGIN, &fields);
    if (origin->place.recorder) {
        hl_bytes place = {0};
        hl_run_place_put(&place, &origin->place);
        hl_bytes_put_record(out, RECORD_PLACE, &place);
    }
}

static hl_status read_origin(hl_origin *origin, hl_cursor *fields, hl_error *err)
{
    if (origin->command)
        return hl_fail(err, "a second origin record");
    origin->architecture = hl_cursor_string(fields);
    origin->source = hl_cursor_string(fields);
    origin->process = hl_cursor_number(fields);
    size_t words = hl_cursor_at_most(fields, hl_cursor_left(fields));
    const char **command = calloc(words + 1, sizeof *command);
    if (!command)
        return hl_fail_memory(err);
    origin->command = command;
    for (size_t i = 0; i < words && !fields->failed; i++)
        command[i] = hl_cursor_string(fields);
    return HL_OK;
}

void hl_meta_put_module(hl_bytes *out, const hl_module *module, uint64_t time)
{
    hl_bytes fields = {0};
    hl_bytes_put_number(&fields, time);
    hl_bytes_put_number(&fields, module->start);
    hl_bytes_put_number(&fields, module->end);
    hl_bytes_put_number(&fields, module->offset);
    hl_bytes_put_string(&fields, module->path);
    hl_bytes_put_number(&fields, module->id.kind);
    hl_bytes_put_block(&fields, module->id.bytes, module->id.size);
    hl_bytes_put_record(out, RECORD_MODULE, &fields);
}

/* An id that this version cannot check is no id. */
static hl_file_id read_file_id(hl_cursor *fields)
{
    uint64_t kind = hl_cursor_number(fields);
    hl_cursor bytes = hl_cursor_block(fields);
    hl_file_id id = {0};
    if ((kind == HL_ID_BUILD || kind == HL_ID_CONTENT) &&
        hl_cursor_left(&bytes) <= HL_MAX_FILE_ID) {
        id.kind = kind == HL_ID_BUILD ? HL_ID_BUILD : HL_ID_CONTENT;
        id.size = (uint8_t)hl_cursor_left(&bytes);
        memcpy(id.bytes, bytes.at, id.size);
    }
    return id;
}

static hl_status read_module(hl_module_map *map, hl_cursor *fields, hl_error *err)
{
    hl_module module;
    uint64_t time = hl_cursor_number(fields);
    module.start = hl_cursor_number(fields);
    module.end = hl_cursor_number(fields);
    module.offset = hl_cursor_number(fields);
    char *path = hl_cursor_string(fields);
    module.path = path;
    module.id = read_file_id(fields);
    hl_status status = fields->failed ? HL_OK : hl_module_map_add(map, &module, time, err);
    free(path);
    return status;
}

void hl_meta_put_thread_end(hl_bytes *out, hl_thread_end end)
{
    hl_bytes fields = {0};
    hl_bytes_put_number(&fields, end.time);
    hl_bytes_put_number(&fields, end.thread);
    hl_bytes_put_number(&fields, end.insns);
    hl_bytes_put_record(out, RECORD_THREAD_END, &fields);
}

static hl_status read_thread_end(hl_meta *meta, hl_cursor *fields, hl_error *err)
{
    hl_thread_end end;
    end.time = hl_cursor_number(fields);
    end.thread = hl_cursor_at_most(fields, HL_MAX_THREAD);
    end.insns = hl_cursor_number(fields);
    if (!end.thread)
        hl_cursor_fail(fields);
    return hl_array_push(&meta->threads, end) ? HL_OK : hl_fail_memory(err);
}

void hl_meta_put_member_list(hl_bytes *out, const hl_member_list *member_list)
{
    hl_bytes fields = {0};
    hl_member_list_put(&fields, member_list);
    hl_bytes_put_record(out, RECORD_MEMBER_LIST, &fields);
}

void hl_meta_put_ending(hl_bytes *out, hl_ending ending)
{
    hl_bytes fields = {0};
    hl_bytes_put_number(&fields, hl_ending_is_complete(ending));
    hl_bytes_put_number(&fields, ending.kind);
    hl_bytes_put_number(&fields, ending.detail);
    hl_bytes_put_record(out, RECORD_ENDING, &fields);
}

static hl_status read_ending(hl_meta *meta, hl_cursor *fields)
{
    meta->complete = hl_cursor_at_most(fields, 1);
    meta->ending.kind = (hl_ending_kind)hl_cursor_at_most(fields, UINT8_MAX);
    meta->ending.detail = hl_cursor_at_most(fields, UINT32_MAX);
    meta->ended = !fields->failed;
    return HL_OK;
}

static hl_status read_record(hl_meta *meta, uint64_t kind, hl_cursor *fields, hl_error *err)
{
    switch (kind) {
    case RECORD_ORIGIN:
        return read_origin(&meta->origin, fields, err);
    case RECORD_MODULE:
        return read_module(&meta->modules, fields, err);
    case RECORD_THREAD_END:
        return read_thread_end(meta, fields, err);
    case RECORD_ENDING:
        return read_ending(meta, fields);
    case RECORD_PLACE:
        meta->origin.place = hl_run_place_read(fields);
        return HL_OK;
    case RECORD_MEMBER_LIST:
        hl_member_list_read(&meta->member_list, fields);
        return HL_OK;
    default:
        return HL_OK;
    }
}

hl_status hl_meta_read(hl_meta *meta, hl_cursor records, hl_error *err)
{
    while (hl_cursor_left(&records)) {
        uint64_t kind = hl_cursor_number(&records);
        hl_cursor fields = hl_cursor_block(&records);
        HL_TRY(read_record(meta, kind, &fields, err));
        if (fields.failed)
            return hl_fail(err, "malformed record");
    }
    return HL_OK;
}

hl_status hl_meta_append(hl_meta *meta, const hl_meta *later, uint64_t branches, hl_error *err)
{
    for (size_t i = 0; i < later->threads.count; i++) {
        hl_thread_end end = later->threads.items[i];
        end.time += branches;
        if (!hl_array_push(&meta->threads, end))
            return hl_fail_memory(err);
    }
    return hl_module_map_append(&meta->modules, &later->modules, branches, err);
}

void hl_meta_free(hl_meta *meta)
{
    for (size_t i = 0; meta->origin.command && meta->origin.command[i]; i++)
        free((char *)meta->origin.command[i]);
    free((void *)meta->origin.command);
    free((char *)meta->origin.architecture);
    free((char *)meta->origin.source);
    free(meta->threads.items);
    hl_member_list_free(&meta->member_list);
    hl_module_map_free(&meta->modules);
    *meta = (hl_meta){0};
}

bool hl_ending_is_complete(hl_ending ending)
{
    return ending.kind <= HL_ENDED_WINDOW;
}

void hl_ending_describe(hl_ending ending, char *text, size_t size)
{
    static const char *const plain[] = {
        [HL_ENDED_INPUT] = "the imported input ended",
        [HL_ENDED_EXEC] = "the program was replaced by exec",
        [HL_ENDED_WINDOW] = "the recorded window ended",
        [HL_ENDED_VANISHED] = "the program was killed outright, or Valgrind or QEMU failed",
        [HL_ENDED_INTERRUPTED] = "the recording was interrupted",
        [HL_ENDED_PARTIAL] = "the imported input was incomplete",
        [HL_ENDED_DEADLOCK] = "the program deadlocked",
    };
    const char *signal = sigabbrev_np((int)ending.detail);
    if (ending.kind == HL_ENDED_EXIT)
        snprintf(text, size, "the program exited with status %u", ending.detail);
    else if (ending.kind == HL_ENDED_SIGNAL && signal)
        snprintf(text, size, "the program was killed by SIG%s", signal);
    else if (ending.kind == HL_ENDED_SIGNAL)
        snprintf(text, size, "the program was killed by signal %u", ending.detail);
    else if (ending.kind < HL_LENGTH(plain))
        snprintf(text, size, "%s", plain[ending.kind]);
    else
        snprintf(text, size, "the run ended in a way that only a later hotloop knows");
}
