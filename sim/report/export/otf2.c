/*
 * Writes the Open Trace Format 2, through its own library. Our strings, lanes and processes are its
 * strings, locations and location groups, with the same numbers.
 *
 * The library reports each failure to one callback, which would otherwise print it. So the calls
 * here go unchecked, and the first such report is the first_failure.
 */
#include <otf2/otf2.h>
#include <stdlib.h>

#include "sim/report/export/export.h"
#include "sim/report/export/otf2_output.h"

enum {
    NANOSECONDS = 1000000000,
    PLACE_ATTRIBUTE = 0,
    LOCK_ATTRIBUTE = 1,
    WORLD = 0,          /* the communicator */
    RANK_LOCATIONS = 0, /* groups */
    WORLD_RANKS = 1,
};

typedef struct writer {
    const hl_timeline *timeline;
    OTF2_Archive *archive;
    OTF2_EvtWriter *events;
    OTF2_GlobalDefWriter *definitions;
    OTF2_AttributeList *attributes;
    OTF2_ErrorCode failure;
    OTF2_StringRef strings;  /* how many are defined */
    OTF2_RegionRef *regions; /* by string */
    uint64_t *counts;        /* of events, by lane */
    uint64_t first, last;    /* times */
} writer;

static OTF2_ErrorCode note_failure(void *context, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments)
{
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    writer *w = context;
    if (code > OTF2_SUCCESS && w->failure == OTF2_SUCCESS)
        w->failure = code;
    return code;
}

static hl_status first_failure(const writer *w, hl_error *err)
{
    return w->failure == OTF2_SUCCESS ? HL_OK
                                      : hl_fail(err, "%s", OTF2_Error_GetDescription(w->failure));
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final)
{
    (void)context, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

static void write_event(writer *w, const hl_timeline_event *m)
{
    OTF2_AttributeList *with = w->attributes; /* each event empties it */
    if (m->kind == HL_TIMELINE_ENTER)
        OTF2_EvtWriter_Enter(w->events, with, m->time, w->regions[m->name]);
    else if (m->kind == HL_TIMELINE_LEAVE)
        OTF2_EvtWriter_Leave(w->events, with, m->time, w->regions[m->name]);
    else if (m->kind == HL_TIMELINE_ACQUIRE)
        OTF2_EvtWriter_ThreadAcquireLock(w->events, with, m->time, OTF2_PARADIGM_PTHREAD, m->other,
                                         m->order);
    else if (m->kind == HL_TIMELINE_RELEASE)
        OTF2_EvtWriter_ThreadReleaseLock(w->events, with, m->time, OTF2_PARADIGM_PTHREAD, m->other,
                                         m->order);
    else if (m->kind == HL_TIMELINE_SEND)
        OTF2_EvtWriter_MpiSend(w->events, with, m->time, m->other, WORLD, m->order, m->bytes);
    else
        OTF2_EvtWriter_MpiRecv(w->events, with, m->time, m->other, WORLD, m->order, m->bytes);
}

/* The format has no event for a wake-up; a lock's hand-overs follow from its holds' order. */
static hl_status take_event(void *context, const hl_timeline_event *event, hl_error *err)
{
    writer *w = context;
    if (event->kind == HL_TIMELINE_WAKE || event->kind == HL_TIMELINE_WOKEN)
        return HL_OK;
    if (event->place && event->kind != HL_TIMELINE_RELEASE)
        OTF2_AttributeList_AddStringRef(w->attributes, PLACE_ATTRIBUTE, event->place);
    if (event->kind == HL_TIMELINE_ACQUIRE)
        OTF2_AttributeList_AddStringRef(w->attributes, LOCK_ATTRIBUTE, event->name);
    write_event(w, event);
    w->first = event->time < w->first ? event->time : w->first;
    w->last = event->time > w->last ? event->time : w->last;
    return first_failure(w, err);
}

/* Readers expect a file of local definitions for each location, even an empty one. */
static hl_status write_lane(writer *w, size_t lane, hl_error *err)
{
    w->events = OTF2_Archive_GetEvtWriter(w->archive, lane);
    HL_TRY(first_failure(w, err));
    HL_TRY(hl_timeline_lane_walk(&w->timeline->lanes.items[lane], take_event, w, err));
    OTF2_EvtWriter_GetNumberOfEvents(w->events, &w->counts[lane]);
    OTF2_Archive_CloseEvtWriter(w->archive, w->events);
    OTF2_Archive_CloseDefWriter(w->archive, OTF2_Archive_GetDefWriter(w->archive, lane));
    return first_failure(w, err);
}

static OTF2_StringRef define_string(writer *w, const char *text)
{
    OTF2_GlobalDefWriter_WriteString(w->definitions, w->strings, text);
    return w->strings++;
}

static void define_regions(writer *w)
{
    static const struct {
        OTF2_RegionRole role;
        OTF2_Paradigm paradigm;
    } kinds[] = {
        [HL_ROLE_FUNCTION] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_COMPILER},
        [HL_ROLE_STATE] = {OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_USER},
        [HL_ROLE_WAIT] = {OTF2_REGION_ROLE_THREAD_WAIT, OTF2_PARADIGM_PTHREAD},
        [HL_ROLE_BARRIER] = {OTF2_REGION_ROLE_BARRIER, OTF2_PARADIGM_PTHREAD},
        [HL_ROLE_MPI] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI},
    };
    for (uint32_t i = 0; i < w->timeline->strings.count; i++) {
        const hl_timeline_string *string = &w->timeline->strings.items[i];
        if (string->role != HL_ROLE_TEXT)
            OTF2_GlobalDefWriter_WriteRegion(w->definitions, w->regions[i], i, i, 0,
                                             kinds[string->role].role, kinds[string->role].paradigm,
                                             OTF2_REGION_FLAG_NONE, string->file, string->line, 0);
    }
}

/*
 * Node 0 is the root, and each host is one below it. `nodes` has space for a number for each
 * process.
 */
static void define_processes(writer *w, uint64_t *nodes)
{
    const hl_timeline_process *all = w->timeline->processes.items;
    OTF2_StringRef root = define_string(w, "system"), node = define_string(w, "node");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(w->definitions, 0, root, root,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t i = 0, hosts = 0; i < w->timeline->processes.count; i++) {
        uint32_t first = 0;
        while (all[first].host != all[i].host)
            first++;
        nodes[i] = first < i ? nodes[first] : ++hosts;
        if (first == i)
            OTF2_GlobalDefWriter_WriteSystemTreeNode(w->definitions, hosts, all[i].host, node, 0);
        OTF2_GlobalDefWriter_WriteLocationGroup(w->definitions, i, all[i].name,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                (uint32_t)nodes[i], OTF2_UNDEFINED_LOCATION_GROUP);
    }
}

static void define_locations(writer *w)
{
    for (size_t i = 0; i < w->timeline->lanes.count; i++) {
        const hl_timeline_lane *lane = &w->timeline->lanes.items[i];
        OTF2_GlobalDefWriter_WriteLocation(w->definitions, i, lane->name,
                                           OTF2_LOCATION_TYPE_CPU_THREAD, w->counts[i],
                                           lane->process);
    }
}

/* A rank is known by its first lane. `members` has space for a number for each process. */
static void define_world(writer *w, uint64_t *members)
{
    uint32_t ranks = (uint32_t)w->timeline->processes.count;
    OTF2_StringRef name = define_string(w, "MPI_COMM_WORLD");
    for (size_t lane = w->timeline->lanes.count; lane-- > 0;)
        members[w->timeline->lanes.items[lane].process] = lane;
    OTF2_GlobalDefWriter_WriteGroup(w->definitions, RANK_LOCATIONS, 0,
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, ranks, members);
    for (uint32_t rank = 0; rank < ranks; rank++)
        members[rank] = rank;
    OTF2_GlobalDefWriter_WriteGroup(w->definitions, WORLD_RANKS, name, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, ranks, members);
    OTF2_GlobalDefWriter_WriteComm(w->definitions, WORLD, name, WORLD_RANKS, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
}

static void define_common_names(writer *w)
{
    for (size_t i = 0; i < w->timeline->strings.count; i++)
        define_string(w, w->timeline->strings.items[i].text);
    OTF2_GlobalDefWriter_WriteParadigm(w->definitions, OTF2_PARADIGM_MPI, define_string(w, "MPI"),
                                       OTF2_PARADIGM_CLASS_PROCESS);
    OTF2_GlobalDefWriter_WriteParadigm(w->definitions, OTF2_PARADIGM_PTHREAD,
                                       define_string(w, "Pthread"),
                                       OTF2_PARADIGM_CLASS_THREAD_CREATE_WAIT);
    OTF2_GlobalDefWriter_WriteAttribute(w->definitions, PLACE_ATTRIBUTE, define_string(w, "at"), 0,
                                        OTF2_TYPE_STRING);
    OTF2_GlobalDefWriter_WriteAttribute(w->definitions, LOCK_ATTRIBUTE, define_string(w, "lock"), 0,
                                        OTF2_TYPE_STRING);
}

static hl_status write_definitions(writer *w, hl_error *err)
{
    w->definitions = OTF2_Archive_GetGlobalDefWriter(w->archive);
    HL_TRY(first_failure(w, err));
    uint64_t *scratch = calloc(w->timeline->processes.count + 1, sizeof *scratch);
    if (!scratch)
        return hl_fail_memory(err);
    uint64_t first = w->first < w->last ? w->first : w->last;
    OTF2_GlobalDefWriter_WriteClockProperties(w->definitions, NANOSECONDS, first,
                                              w->last - first + 1, OTF2_UNDEFINED_TIMESTAMP);
    define_common_names(w);
    define_processes(w, scratch);
    define_locations(w);
    define_regions(w);
    if (w->timeline->is_mpi)
        define_world(w, scratch);
    free(scratch);
    return first_failure(w, err);
}

static void describe(const writer *w)
{
    char text[4096] = "";
    for (size_t i = 0, used = 0; i < w->timeline->notes.count && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s.", i ? " " : "",
                                 w->timeline->strings.items[w->timeline->notes.items[i]].text);
    OTF2_Archive_SetDescription(w->archive, text);
    OTF2_Archive_SetCreator(w->archive, "hotloop " HL_VERSION);
}

static hl_status fill_archive(writer *w, hl_error *err)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    for (uint32_t i = 0, regions = 0; i < w->timeline->strings.count; i++)
        if (w->timeline->strings.items[i].role != HL_ROLE_TEXT)
            w->regions[i] = regions++;
    OTF2_Archive_SetFlushCallbacks(w->archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(w->archive);
    describe(w);
    OTF2_Archive_OpenEvtFiles(w->archive);
    OTF2_Archive_OpenDefFiles(w->archive);
    for (size_t lane = 0; lane < w->timeline->lanes.count; lane++)
        HL_TRY(write_lane(w, lane, err));
    OTF2_Archive_CloseEvtFiles(w->archive);
    OTF2_Archive_CloseDefFiles(w->archive);
    return write_definitions(w, err);
}

static hl_status write_archive(writer *w, const hl_otf2_output *output, hl_error *err)
{
    if (!w->regions || !w->counts || !w->attributes)
        return hl_fail_memory(err);
    w->archive = OTF2_Archive_Open(output->draft, output->name, OTF2_FILEMODE_WRITE,
                                   OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT,
                                   OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!w->archive)
        return hl_fail(err, "%s", OTF2_Error_GetDescription(w->failure));
    hl_status status = fill_archive(w, err);
    OTF2_Archive_Close(w->archive);
    return status == HL_OK ? first_failure(w, err) : status;
}

static hl_status write_draft(const hl_timeline *timeline, const hl_otf2_output *output,
                             const char *path, hl_error *err)
{
    writer w = {
        .timeline = timeline,
        .attributes = OTF2_AttributeList_New(),
        .regions = calloc(timeline->strings.count + 1, sizeof *w.regions),
        .counts = calloc(timeline->lanes.count + 1, sizeof *w.counts),
        .first = UINT64_MAX,
    };
    OTF2_ErrorCallback usual = OTF2_Error_RegisterCallback(note_failure, &w);
    hl_status status = write_archive(&w, output, err);
    OTF2_AttributeList_Delete(w.attributes);
    OTF2_Error_RegisterCallback(usual, NULL);
    free(w.regions);
    free(w.counts);
    if (status != HL_OK)
        hl_error_prefix(err, "cannot write %s", path);
    return status;
}

static hl_status save(const hl_timeline *timeline, const char *path, hl_error *err)
{
    hl_otf2_output output;
    hl_status status = hl_otf2_output_open(&output, path, err);
    if (status == HL_OK)
        status = write_draft(timeline, &output, path, err);
    if (status == HL_OK)
        status = hl_otf2_output_commit(&output, err);
    hl_otf2_output_close(&output);
    return status;
}

const hl_exporter hl_otf2_exporter = {
    .name = "otf2",
    .save = save,
};
