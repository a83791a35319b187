/* Opens a file as whatever its first bytes say that it is. */
#include "sim/viewer/input.h"

#include <stdlib.h>
#include <string.h>

#include "sim/threads/load.h"

hl_status hl_viewer_input_open(hl_viewer_input *input, const char *path, const hl_config *config,
                               hl_error *err)
{
    *input = (hl_viewer_input){.path = path,
                               .config = config,
                               .cache_lock = PTHREAD_MUTEX_INITIALIZER,
                               .cache_changed = PTHREAD_COND_INITIALIZER};
    HL_TRY(hl_input_kind_or_dump(path, &input->kind, err));
    if (!hl_array_push(&input->paths, path) || !hl_array_push(&input->paths, NULL))
        return hl_fail_memory(err);
    if (input->kind == HL_INPUT_DUMP)
        return HL_OK;
    if (input->kind == HL_INPUT_DATABASE)
        return hl_database_open(&input->db, path, HL_DATABASE_READ, err);
    if (input->kind == HL_INPUT_EVENTS)
        return hl_event_reader_open(&input->events, path, err);
    return hl_viewer_input_load(input, err);
}

hl_status hl_viewer_input_load(hl_viewer_input *input, hl_error *err)
{
    if (input->symbols)
        return HL_OK;
    if (!input->reader)
        HL_TRY(hl_reader_open(&input->reader, input->path, NULL, err));
    input->length = hl_reader_length(input->reader);
    HL_TRY(hl_symbols_create(&input->symbols, &hl_reader_meta(input->reader)->modules, err));
    hl_symbols_offer(input->symbols, input->binaries);
    return HL_OK;
}

void hl_viewer_input_unload(hl_viewer_input *input)
{
    /* Newest first, since one may rest on another. */
    for (; input->cache.count; input->cache.count--) {
        const hl_cache_entry *newest = &input->cache.items[input->cache.count - 1];
        newest->kind->free(newest->made);
    }
    hl_symbols_free(input->symbols);
    hl_reader_close(input->reader);
    input->symbols = NULL;
    input->reader = NULL;
}

hl_status hl_viewer_input_decode(hl_viewer_input *input, hl_dump_options options, hl_error *err)
{
    if (input->kind != HL_INPUT_DUMP)
        return HL_OK;
    input->dump_options = options;
    input->dump = calloc(1, sizeof *input->dump);
    return input->dump ? hl_decoded_dump_open(input->dump, input->path, &options, err)
                       : hl_fail_memory(err);
}

hl_status hl_viewer_input_offer(hl_viewer_input *input, hl_binaries *binaries, hl_error *err)
{
    input->binaries = binaries;
    HL_TRY(hl_binaries_copy(&input->own_binaries, binaries, err));
    if (input->symbols) {
        hl_symbols_offer(input->symbols, binaries);
        hl_binaries_note_use(&input->own_binaries, &hl_reader_meta(input->reader)->modules);
    }
    if (!input->events || !binaries)
        return HL_OK;
    hl_thread_run *run; /* only it knows all the processes, and so which files are of use */
    HL_TRY(hl_thread_run_load(&run, input->paths.items, binaries, 0, err));
    for (size_t i = 0; i < run->processes.count; i++)
        hl_binaries_note_use(&input->own_binaries, &run->processes.items[i].meta->modules);
    hl_thread_run_free(run);
    return HL_OK;
}

bool hl_viewer_input_same_run(const hl_viewer_input *a, const hl_viewer_input *b)
{
    return a->events && b->events &&
           hl_event_reader_process(a->events)->run == hl_event_reader_process(b->events)->run;
}

hl_status hl_viewer_input_join(hl_viewer_input *input, hl_viewer_input *other, hl_error *err)
{
    if (!hl_array_push(&input->paths, NULL))
        return hl_fail_memory(err);
    const char **added = &input->paths.items[input->paths.count - 2];
    *added = other->path;

    /* NAME.hle stands for the run, though a shell lists NAME.1.hle before it. */
    if (strlen(other->path) < strlen(input->path)) {
        hl_event_reader *events = input->events;
        input->events = other->events;
        other->events = events;
        *added = input->path;
        input->path = input->paths.items[0] = other->path;
    }
    return HL_OK;
}

const char *hl_viewer_input_flaw(const hl_viewer_input *input)
{
    if (input->events)
        return hl_event_reader_flaw(input->events);
    return input->reader ? hl_reader_flaw(input->reader) : input->flaw;
}

static hl_cache_entry *find_cached(const hl_viewer_input *input, const hl_cache_kind *kind)
{
    for (size_t i = 0; i < input->cache.count; i++)
        if (input->cache.items[i].kind == kind)
            return &input->cache.items[i];
    return NULL;
}

/* Is called, and returns, with the lock held. The entry ends up after those that it rests on. */
static hl_status make_cached(hl_viewer_input *input, const hl_cache_kind *kind, void **out,
                             hl_error *err)
{
    if (!hl_array_push(&input->cache, (hl_cache_entry){kind, NULL}))
        return hl_fail_memory(err);
    pthread_mutex_unlock(&input->cache_lock);
    hl_status status = kind->make(out, input, err);
    pthread_mutex_lock(&input->cache_lock);
    hl_cache_entry *entry = find_cached(input, kind);
    hl_cache_entry *last = &input->cache.items[--input->cache.count];
    memmove(entry, entry + 1, (size_t)(last - entry) * sizeof *entry);
    if (status == HL_OK)
        input->cache.items[input->cache.count++] = (hl_cache_entry){kind, *out};
    pthread_cond_broadcast(&input->cache_changed);
    return status;
}

hl_status hl_viewer_input_cached(hl_viewer_input *input, const hl_cache_kind *kind, void **out,
                                 hl_error *err)
{
    pthread_mutex_lock(&input->cache_lock);
    const hl_cache_entry *entry;
    while ((entry = find_cached(input, kind)) && !entry->made)
        pthread_cond_wait(&input->cache_changed, &input->cache_lock);
    *out = entry ? entry->made : NULL;
    hl_status status = entry ? HL_OK : make_cached(input, kind, out, err);
    pthread_mutex_unlock(&input->cache_lock);
    return status;
}

const char *hl_input_kind_name(hl_input_kind kind)
{
    return kind == HL_INPUT_TRACE    ? "trace"
           : kind == HL_INPUT_EVENTS ? "events"
           : kind == HL_INPUT_DUMP   ? "dump"
                                     : "database";
}

void hl_viewer_input_close(hl_viewer_input *input)
{
    hl_viewer_input_unload(input);
    free(input->cache.items);
    if (input->dump)
        hl_decoded_dump_free(input->dump);
    free(input->dump);
    free(input->own_binaries.items);
    free(input->flaw);
    hl_event_reader_close(input->events);
    free((void *)input->paths.items);
    hl_database_close(&input->db);
    *input = (hl_viewer_input){0};
}
