/*
 * Fmax varies with the seed for placement, so nextpnr runs once for each seed, side by side, and
 * the median stands for the block: of 71, 78 and 74 MHz, the run with 74 is reported and packed. A
 * quick run that only packs cells comes first, to refuse a block that does not fit. All figures are
 * read from nextpnr's JSON reports.
 */
#include "sim/hardware/place_route.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "common/path.h"
#include "common/pool.h"

typedef struct router {
    hl_synthesis *out;
    hl_workdir *workdir;
    const hl_flow_request *request;
    struct {
        hl_status status;
        hl_error err;
    } * ends; /* of each seed's run */
} router;

typedef struct word {
    char text[32];
} word;

static word number(unsigned value)
{
    word out;
    snprintf(out.text, sizeof out.text, "%u", value);
    return out;
}

static word file_of(unsigned seed, const char *extension)
{
    word out;
    snprintf(out.text, sizeof out.text, "seed%u.%s", seed, extension);
    return out;
}

static hl_status load_report(json_t **out, const router *r, const char *name, hl_error *err)
{
    char path[PATH_MAX];
    json_error_t problem;
    HL_TRY(hl_path_join(path, r->workdir->path, name, err));
    *out = json_load_file(path, 0, &problem);
    return *out ? HL_OK : hl_fail(err, "cannot read nextpnr's report: %s", problem.text);
}

static uint64_t logic_cells(const json_t *report)
{
    const json_t *cells = json_object_get(json_object_get(report, "utilization"), "ICESTORM_LC");
    return (uint64_t)json_integer_value(json_object_get(cells, "used"));
}

/* Yosys names a cell after a nearby wire and the cells between, as in "count_q_SB_LUT4_O". This
 * keeps the wire. */
static void name_end(char name[128], const json_t *step)
{
    const char *cell = json_string_value(json_object_get(json_object_get(step, "to"), "cell"));
    snprintf(name, 128, "%s", cell ? cell : "");
    char *rest = strstr(name, "_SB_");
    if (rest)
        *rest = '\0';
}

static bool has_type(const json_t *step, const char *wanted)
{
    const char *type = json_string_value(json_object_get(step, "type"));
    return type && strcmp(type, wanted) == 0;
}

/* Steps for the clock's skew may come first. They lead from the source's clock pin to the sink's,
 * so they do not name the source; nextpnr's log counts them as wire. */
static void read_critical_path(hl_routing *routing, const json_t *steps)
{
    size_t count = json_array_size(steps), source = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *step = json_array_get(steps, i);
        bool is_skew = has_type(step, "clk-skew") || has_type(step, "clk-to-clk");
        source += is_skew;
        *(is_skew || has_type(step, "routing") ? &routing->wire_ns : &routing->logic_ns) +=
            json_number_value(json_object_get(step, "delay"));
    }
    name_end(routing->from, json_array_get(steps, source));
    name_end(routing->to, json_array_get(steps, count - 1));
}

/* There is one clock. The other paths begin or end at the wrapper's pins. */
static hl_status read_timing(hl_routing *routing, json_t *report, hl_error *err)
{
    void *clock = json_object_iter(json_object_get(report, "fmax"));
    routing->fmax_mhz =
        json_number_value(json_object_get(json_object_iter_value(clock), "achieved"));
    routing->logic_cells = logic_cells(report);
    const json_t *paths = json_object_get(report, "critical_paths");
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const json_t *path = json_array_get(paths, i);
        if (json_equal(json_object_get(path, "from"), json_object_get(path, "to")))
            read_critical_path(routing, json_object_get(path, "path"));
    }
    return routing->fmax_mhz > 0 ? HL_OK : hl_fail(err, "nextpnr's report gives no frequency");
}

static hl_status route_one(const router *r, hl_routing *routing, hl_error *err)
{
    const hl_part *part = r->request->part;
    word seed = number(routing->seed), mhz = number(r->request->mhz);
    word routed = file_of(routing->seed, "asc"), timing = file_of(routing->seed, "json");
    const char *const argv[] = {
        "nextpnr-ice40",
        part->device,
        "--package",
        part->package,
        "--json",
        "netlist.json",
        "--freq",
        mhz.text,
        "--seed",
        seed.text,
        "--report",
        timing.text,
        "--asc",
        routed.text,
        "--timing-allow-fail",
        NULL,
    };
    HL_TRY(hl_workdir_run(r->workdir, argv, file_of(routing->seed, "log").text, err));
    json_t *report;
    HL_TRY(load_report(&report, r, timing.text, err));
    hl_status status = read_timing(routing, report, err);
    json_decref(report);
    return status;
}

static void route_task(void *context, size_t i)
{
    router *r = context;
    r->ends[i].status = route_one(r, &r->out->routings.items[i], &r->ends[i].err);
}

/* A logic cell holds a LUT and a flip-flop, but only packing shows how many can share one. */
static hl_status check_packing(const router *r, hl_error *err)
{
    const hl_part *part = r->request->part;
    const char *const argv[] = {
        "nextpnr-ice40", part->device, "--package",   part->package, "--json",
        "netlist.json",  "--report",   "packed.json", "--pack-only", NULL};
    HL_TRY(hl_workdir_run(r->workdir, argv, "packed.log", err));
    json_t *report;
    HL_TRY(load_report(&report, r, "packed.json", err));
    uint64_t cells = logic_cells(report);
    json_decref(report);
    r->out->too_big = cells > part->logic_cells;
    if (!r->out->too_big)
        return HL_OK;
    return hl_fail(err,
                   "the block does not fit: it needs %" PRIu64 " logic cells, and the %s has %u",
                   cells, part->title, part->logic_cells);
}

static hl_status route_all(router *r, hl_error *err)
{
    unsigned seeds = r->request->seeds, jobs = r->request->jobs;
    for (unsigned i = 0; i < seeds; i++)
        if (!hl_array_push(&r->out->routings, (hl_routing){.seed = r->request->first_seed + i}))
            return hl_fail_memory(err);
    hl_pool *pool;
    HL_TRY(hl_pool_create(&pool, jobs < seeds ? jobs : seeds, err));
    hl_pool_run(pool, seeds, route_task, r);
    hl_pool_free(pool);
    for (unsigned i = 0; i < seeds; i++) {
        if (r->ends[i].status != HL_OK) {
            *err = r->ends[i].err;
            return r->ends[i].status;
        }
        word log = file_of(r->request->first_seed + i, "log");
        HL_TRY(hl_workdir_collect(r->workdir, log.text, &r->out->files, log.text, err));
    }
    return HL_OK;
}

static const hl_routing *find_median(const hl_routing *routings, size_t count)
{
    for (size_t i = 0;; i++) {
        size_t slower = 0;
        for (size_t j = 0; j < count; j++)
            slower += routings[j].fmax_mhz < routings[i].fmax_mhz ||
                      (routings[j].fmax_mhz == routings[i].fmax_mhz && j < i);
        if (slower == (count - 1) / 2)
            return &routings[i];
    }
}

static hl_status pack_median(const router *r, hl_error *err)
{
    hl_synthesis *out = r->out;
    const hl_routing *median = find_median(out->routings.items, out->routings.count);
    word routed = file_of(median->seed, "asc");
    const char *const argv[] = {"icepack", routed.text, "bitstream.bin", NULL};
    HL_TRY(hl_workdir_run(r->workdir, argv, "icepack.log", err));
    HL_TRY(hl_workdir_collect(r->workdir, routed.text, &out->files, "routed.asc", err));
    HL_TRY(hl_workdir_collect(r->workdir, "bitstream.bin", &out->files, "bitstream.bin", err));
    out->bitstream_bytes = out->files.items[out->files.count - 1].size;
    out->median = median;
    return HL_OK;
}

hl_status hl_place_and_route(hl_synthesis *synthesis, hl_workdir *workdir,
                             const hl_flow_request *request, hl_error *err)
{
    router r = {.out = synthesis, .workdir = workdir, .request = request};
    HL_TRY(hl_tool_version(&synthesis->nextpnr, "nextpnr-ice40", err));
    HL_TRY(check_packing(&r, err));
    r.ends = calloc(request->seeds, sizeof *r.ends);
    hl_status status = r.ends ? route_all(&r, err) : hl_fail_memory(err);
    free(r.ends);
    return status == HL_OK ? pack_median(&r, err) : status;
}
