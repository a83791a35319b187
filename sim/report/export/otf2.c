/*
 * The Open Trace Format 2, through its own library. A term is the string of its number, a lane the
 * location of its number, and a process the location group of its number.
 *
 * The library reports each failure to one callback, which would otherwise print it. So the calls
 * here go unchecked, and the first such report is the outcome.
 */
#include <otf2/otf2.h>
#include <stdlib.h>

#include "sim/report/export/export.h"
#include "sim/report/export/otf2_place.h"

enum {
    NANOSECONDS = 1000000000,
    PLACE_ATTRIBUTE = 0,
    LOCK_ATTRIBUTE = 1,
    WORLD = 0,          /* the communicator */
    RANK_LOCATIONS = 0, /* groups */
    WORLD_RANKS = 1,
};

typedef struct writer {
    const hl_chronicle *chronicle;
    OTF2_Archive *archive;
    OTF2_EvtWriter *events;
    OTF2_GlobalDefWriter *definitions;
    OTF2_AttributeList *attributes;
    OTF2_ErrorCode failure;
    OTF2_StringRef strings;  /* how many are defined */
    OTF2_RegionRef *regions; /* by term */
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

static hl_status outcome(const writer *w, hl_error *err)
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

static void write_event(writer *w, const hl_moment *m)
{
    OTF2_AttributeList *with = w->attributes; /* each event empties it */
    if (m->kind == HL_MOMENT_ENTER)
        OTF2_EvtWriter_Enter(w->events, with, m->time, w->regions[m->name]);
    else if (m->kind == HL_MOMENT_LEAVE)
        OTF2_EvtWriter_Leave(w->events, with, m->time, w->regions[m->name]);
    else if (m->kind == HL_MOMENT_ACQUIRE)
        OTF2_EvtWriter_ThreadAcquireLock(w->events, with, m->time, OTF2_PARADIGM_PTHREAD, m->other,
                                         m->order);
    else if (m->kind == HL_MOMENT_RELEASE)
        OTF2_EvtWriter_ThreadReleaseLock(w->events, with, m->time, OTF2_PARADIGM_PTHREAD, m->other,
                                         m->order);
    else if (m->kind == HL_MOMENT_SEND)
        OTF2_EvtWriter_MpiSend(w->events, with, m->time, m->other, WORLD, m->order, m->bytes);
    else
        OTF2_EvtWriter_MpiRecv(w->events, with, m->time, m->other, WORLD, m->order, m->bytes);
}

/* The format has no event for a wake-up; a lock's hand-overs follow from its holds' order. */
static hl_status write_moment(void *context, const hl_moment *moment, hl_error *err)
{
    writer *w = context;
    if (moment->kind == HL_MOMENT_WAKE || moment->kind == HL_MOMENT_WOKEN)
        return HL_OK;
    if (moment->place && moment->kind != HL_MOMENT_RELEASE)
        OTF2_AttributeList_AddStringRef(w->attributes, PLACE_ATTRIBUTE, moment->place);
    if (moment->kind == HL_MOMENT_ACQUIRE)
        OTF2_AttributeList_AddStringRef(w->attributes, LOCK_ATTRIBUTE, moment->name);
    write_event(w, moment);
    w->first = moment->time < w->first ? moment->time : w->first;
    w->last = moment->time > w->last ? moment->time : w->last;
    return outcome(w, err);
}

/* Readers expect a file of local definitions for each location, even an empty one. */
static hl_status write_lane(writer *w, size_t lane, hl_error *err)
{
    w->events = OTF2_Archive_GetEvtWriter(w->archive, lane);
    HL_TRY(outcome(w, err));
    HL_TRY(hl_lane_walk(&w->chronicle->lanes.items[lane], write_moment, w, err));
    OTF2_EvtWriter_GetNumberOfEvents(w->events, &w->counts[lane]);
    OTF2_Archive_CloseEvtWriter(w->archive, w->events);
    OTF2_Archive_CloseDefWriter(w->archive, OTF2_Archive_GetDefWriter(w->archive, lane));
    return outcome(w, err);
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
        [HL_TERM_FUNCTION] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_COMPILER},
        [HL_TERM_STATE] = {OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_USER},
        [HL_TERM_WAIT] = {OTF2_REGION_ROLE_THREAD_WAIT, OTF2_PARADIGM_PTHREAD},
        [HL_TERM_BARRIER] = {OTF2_REGION_ROLE_BARRIER, OTF2_PARADIGM_PTHREAD},
        [HL_TERM_MPI] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI},
    };
    for (uint32_t i = 0; i < w->chronicle->terms.count; i++) {
        const hl_term *term = &w->chronicle->terms.items[i];
        if (term->role != HL_TERM_TEXT)
            OTF2_GlobalDefWriter_WriteRegion(w->definitions, w->regions[i], i, i, 0,
                                             kinds[term->role].role, kinds[term->role].paradigm,
                                             OTF2_REGION_FLAG_NONE, term->file, term->line, 0);
    }
}

/*
 * Node 0 is the root, and each host is one below it. `nodes` is room for a number for each process.
 */
static void define_processes(writer *w, uint64_t *nodes)
{
    const hl_chronicle_process *all = w->chronicle->processes.items;
    OTF2_StringRef root = define_string(w, "system"), node = define_string(w, "node");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(w->definitions, 0, root, root,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t i = 0, hosts = 0; i < w->chronicle->processes.count; i++) {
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
    for (size_t i = 0; i < w->chronicle->lanes.count; i++) {
        const hl_lane *lane = &w->chronicle->lanes.items[i];
        OTF2_GlobalDefWriter_WriteLocation(w->definitions, i, lane->name,
                                           OTF2_LOCATION_TYPE_CPU_THREAD, w->counts[i],
                                           lane->process);
    }
}

/* A rank is known by its first lane. `members` is room for a number for each process. */
static void define_world(writer *w, uint64_t *members)
{
    uint32_t ranks = (uint32_t)w->chronicle->processes.count;
    OTF2_StringRef name = define_string(w, "MPI_COMM_WORLD");
    for (size_t lane = w->chronicle->lanes.count; lane-- > 0;)
        members[w->chronicle->lanes.items[lane].process] = lane;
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

static void define_vocabulary(writer *w)
{
    for (size_t i = 0; i < w->chronicle->terms.count; i++)
        define_string(w, w->chronicle->terms.items[i].text);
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
    HL_TRY(outcome(w, err));
    uint64_t *room = calloc(w->chronicle->processes.count + 1, sizeof *room);
    if (!room)
        return hl_fail_memory(err);
    uint64_t first = w->first < w->last ? w->first : w->last;
    OTF2_GlobalDefWriter_WriteClockProperties(w->definitions, NANOSECONDS, first,
                                              w->last - first + 1, OTF2_UNDEFINED_TIMESTAMP);
    define_vocabulary(w);
    define_processes(w, room);
    define_locations(w);
    define_regions(w);
    if (w->chronicle->is_mpi)
        define_world(w, room);
    free(room);
    return outcome(w, err);
}

static void describe(const writer *w)
{
    char text[4096] = "";
    for (size_t i = 0, used = 0; i < w->chronicle->notes.count && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s.", i ? " " : "",
                                 w->chronicle->terms.items[w->chronicle->notes.items[i]].text);
    OTF2_Archive_SetDescription(w->archive, text);
    OTF2_Archive_SetCreator(w->archive, "hotloop " HL_VERSION);
}

static hl_status fill_archive(writer *w, hl_error *err)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    for (uint32_t i = 0, regions = 0; i < w->chronicle->terms.count; i++)
        if (w->chronicle->terms.items[i].role != HL_TERM_TEXT)
            w->regions[i] = regions++;
    OTF2_Archive_SetFlushCallbacks(w->archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(w->archive);
    describe(w);
    OTF2_Archive_OpenEvtFiles(w->archive);
    OTF2_Archive_OpenDefFiles(w->archive);
    for (size_t lane = 0; lane < w->chronicle->lanes.count; lane++)
        HL_TRY(write_lane(w, lane, err));
    OTF2_Archive_CloseEvtFiles(w->archive);
    OTF2_Archive_CloseDefFiles(w->archive);
    return write_definitions(w, err);
}

static hl_status write_archive(writer *w, const hl_otf2_place *place, hl_error *err)
{
    if (!w->regions || !w->counts || !w->attributes)
        return hl_fail_memory(err);
    w->archive = OTF2_Archive_Open(place->draft, place->name, OTF2_FILEMODE_WRITE,
                                   OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT,
                                   OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!w->archive)
        return hl_fail(err, "%s", OTF2_Error_GetDescription(w->failure));
    hl_status status = fill_archive(w, err);
    OTF2_Archive_Close(w->archive);
    return status == HL_OK ? outcome(w, err) : status;
}

static hl_status write_draft(const hl_chronicle *chronicle, const hl_otf2_place *place,
                             const char *path, hl_error *err)
{
    writer w = {
        .chronicle = chronicle,
        .attributes = OTF2_AttributeList_New(),
        .regions = calloc(chronicle->terms.count + 1, sizeof *w.regions),
        .counts = calloc(chronicle->lanes.count + 1, sizeof *w.counts),
        .first = UINT64_MAX,
    };
    OTF2_ErrorCallback usual = OTF2_Error_RegisterCallback(note_failure, &w);
    hl_status status = write_archive(&w, place, err);
    OTF2_AttributeList_Delete(w.attributes);
    OTF2_Error_RegisterCallback(usual, NULL);
    free(w.regions);
    free(w.counts);
    if (status != HL_OK)
        hl_error_prefix(err, "cannot write %s", path);
    return status;
}

static hl_status save(const hl_chronicle *chronicle, const char *path, hl_error *err)
{
    hl_otf2_place place;
    hl_status status = hl_otf2_place_open(&place, path, err);
    if (status == HL_OK)
        status = write_draft(chronicle, &place, path, err);
    if (status == HL_OK)
        status = hl_otf2_place_commit(&place, err);
    hl_otf2_place_close(&place);
    return status;
}

const hl_exporter hl_otf2_exporter = {
    .name = "otf2",
    .save = save,
};
