/* Opens the file as its own reader would, and keeps a few facts. */
#include "traces/events/run_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/input_kind.h"
#include "traces/events/naming.h"
#include "traces/events/reader.h"
#include "traces/format/contents.h"

static hl_status take_meta(hl_run_file *file, const hl_meta *meta, hl_error *err)
{
    const char *const *command = meta->origin.command;
    file->place = meta->origin.place;
    file->process = meta->origin.process;
    file->program = strdup(command && *command ? *command : "");
    file->ended = meta->ended;
    file->ending = meta->ending;
    file->member_list.unrecorded = meta->member_list.unrecorded;
    for (size_t i = 0; i < meta->member_list.members.count; i++)
        if (!hl_member_list_add(&file->member_list, meta->member_list.members.items[i]))
            return hl_fail_memory(err);
    return file->program ? HL_OK : hl_fail_memory(err);
}

static hl_status read_events(hl_run_file *file, hl_error *err)
{
    hl_event_reader *reader;
    HL_TRY(hl_event_reader_open(&reader, file->path, err));
    hl_status status = take_meta(file, hl_event_reader_meta(reader), err);
    const hl_process *process = hl_event_reader_process(reader);
    if (!file->place.recorder)
        file->place =
            (hl_run_place){.run = process->run, .rank = process->rank, .ranks = process->ranks};
    hl_event_reader_close(reader);
    return status;
}

static hl_status read_trace(hl_run_file *file, hl_error *err)
{
    hl_contents contents;
    hl_status status = hl_contents_open(&contents, file->path, err);
    if (status == HL_OK)
        status = take_meta(file, &contents.meta, err);
    else
        hl_error_prefix(err, "%s", file->path);
    file->insns = contents.length.insns;
    for (size_t i = 0; i < contents.meta.threads.count; i++)
        file->insns += contents.meta.threads.items[i].insns;
    hl_contents_close(&contents);
    return status;
}

hl_status hl_run_file_read(hl_run_file *file, const char *path, hl_error *err)
{
    *file = (hl_run_file){.path = strdup(path)};
    if (!file->path)
        return hl_fail_memory(err);
    struct stat about;
    if (stat(path, &about) == 0) {
        file->device = about.st_dev;
        file->inode = about.st_ino;
    }
    hl_input_kind kind;
    file->is_trace = hl_input_kind_of(path, &kind, err) != HL_OK || kind != HL_INPUT_EVENTS;
    return file->is_trace ? read_trace(file, err) : read_events(file, err);
}

bool hl_run_file_same_run(const hl_run_file *a, const hl_run_file *b)
{
    if (a->is_trace != b->is_trace || !a->place.recorder != !b->place.recorder)
        return false;
    if (a->is_trace && !a->place.recorder)
        return a->device == b->device && a->inode == b->inode;
    return a->place.run == b->place.run;
}

const char *hl_run_file_suffix(const hl_run_file *file)
{
    return file->is_trace ? HL_TRACE_SUFFIX : HL_EVENTS_SUFFIX;
}

void hl_run_file_free(hl_run_file *file)
{
    free(file->path);
    free(file->program);
    hl_member_list_free(&file->member_list);
    *file = (hl_run_file){0};
}
