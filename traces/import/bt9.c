/*
 * BT9, from Championship Branch Prediction 2016: a graph, then a walk through it. A node is a
 * branch instruction; an edge is one outcome of its source node, and counts the plain instructions
 * up to the next branch. Nodes without a class stand for the start and the end of the run.
 *
 * In the published traces the walk is discontinuous where the processor took an exception, and
 * leaves out the edge to the end.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "traces/import/importer.h"
#include "traces/import/scan.h"

#define MARK "BT9_SPA_TRACE_FORMAT"

typedef enum section {
    START,
    HEADER,
    NODES,
    EDGES,
    SEQUENCE,
    ENDED
} section;

typedef struct node {
    uint64_t pc, size;
    hl_kind kind; /* when it is taken */
    bool is_branch;
} node;

typedef struct edge {
    hl_branch branch;
    uint64_t insns_after;
    bool is_branch;
} edge;

typedef struct graph {
    hl_import_job *job;
    section section;
    HL_ARRAY(node) nodes;
    HL_ARRAY(edge) edges;
    uint64_t declared, walked; /* edges in the sequence */
    uint64_t promised_insns;
    uint64_t insns; /* since the last branch */
} graph;

static bool is_only(const char *line, const char *word)
{
    return hl_scan_text(&line, word) && hl_scan_is_done(line);
}

static bool is_bt9_mark(char *line) /* NOLINT(readability-non-const-parameter) */
{
    return is_only(line, MARK);
}

/* Such as "CALL+IND+UCD". A conditional call or return that is taken acts as any other. */
static bool scan_class(const char **at, hl_kind *kind)
{
    bool call = hl_scan_text(at, "CALL+");
    bool ret = !call && hl_scan_text(at, "RET+");
    if (!call && !ret && !hl_scan_text(at, "JMP+"))
        return false;
    bool indirect = hl_scan_text(at, "IND+");
    if (!indirect && !hl_scan_text(at, "DIR+"))
        return false;
    bool conditional = hl_scan_text(at, "CND");
    if (ret)
        *kind = HL_RET;
    else if (call)
        *kind = indirect ? HL_ICALL : HL_CALL;
    else
        *kind = indirect ? HL_IJUMP : conditional ? HL_TAKEN : HL_JUMP;
    return conditional || hl_scan_text(at, "UCD");
}

static hl_status check_id(uint64_t id, size_t expected, hl_error *err)
{
    if (id != expected)
        return hl_fail(err, "the id is %" PRIu64 " where %zu comes next", id, expected);
    return HL_OK;
}

static hl_status take_node(graph *trace, const char *at, hl_error *err)
{
    node added = {0};
    uint64_t id;
    if (!hl_scan_text(&at, "NODE") || !hl_scan_number(&at, 10, &id) ||
        !hl_scan_number(&at, 10, &added.pc) || !hl_scan_word(&at) /* physical address */ ||
        !hl_scan_word(&at) /* opcode */ || !hl_scan_number(&at, 10, &added.size))
        return hl_fail(err, "expected 'NODE id address physical_address opcode size'");
    added.is_branch = hl_scan_text(&at, "class:");
    if (added.is_branch ? !scan_class(&at, &added.kind) : added.size != 0)
        return hl_fail(err, "expected a class such as 'class: JMP+DIR+CND'");
    HL_TRY(check_id(id, trace->nodes.count, err));
    return hl_array_push(&trace->nodes, added) ? HL_OK : hl_fail_memory(err);
}

static hl_branch outcome_of(const node *source, bool taken, uint64_t target)
{
    uint64_t after = source->pc + source->size;
    if (!taken)
        return (hl_branch){source->pc, after, 0, HL_NOT_TAKEN};
    hl_kind kind = target == after ? hl_kind_falling_through(source->kind) : source->kind;
    return (hl_branch){source->pc, target, 0, kind};
}

static hl_status take_edge(graph *trace, const char *at, hl_error *err)
{
    uint64_t id = 0;
    uint64_t from = 0;
    uint64_t to = 0;
    uint64_t target;
    uint64_t insns;
    bool has_nodes = hl_scan_text(&at, "EDGE") && hl_scan_number(&at, 10, &id) &&
                     hl_scan_number(&at, 10, &from) && hl_scan_number(&at, 10, &to);
    bool taken = hl_scan_text(&at, "T");
    if (!has_nodes || (!taken && !hl_scan_text(&at, "N")) || !hl_scan_number(&at, 10, &target) ||
        !hl_scan_word(&at) || !hl_scan_number(&at, 10, &insns))
        return hl_fail(err,
                       "expected 'EDGE id source destination T|N target physical_target count'");
    if (from >= trace->nodes.count || to >= trace->nodes.count)
        return hl_fail(err, "there is no node %" PRIu64, from > to ? from : to);
    HL_TRY(check_id(id, trace->edges.count, err));
    HL_TRY(hl_import_job_check_insns(insns, err));
    const node *source = &trace->nodes.items[from];
    edge added = {outcome_of(source, taken, target), insns, source->is_branch};
    return hl_array_push(&trace->edges, added) ? HL_OK : hl_fail_memory(err);
}

static hl_status take_step(graph *trace, uint64_t id, hl_error *err)
{
    if (id >= trace->edges.count)
        return hl_fail(err, "there is no edge %" PRIu64, id);
    const edge *step = &trace->edges.items[id];
    trace->walked++;
    if (step->is_branch) {
        trace->insns++;
        HL_TRY(hl_import_job_add_counted(trace->job, step->branch, &trace->insns, err));
    }
    trace->insns += step->insns_after;
    return HL_OK;
}

static hl_status take_line(void *context, char *line, hl_error *err)
{
    static const char *const closes[] = {MARK, "BT9_NODES", "BT9_EDGES", "BT9_EDGE_SEQUENCE",
                                         "EOF"};
    graph *trace = context;
    const char *at = line;
    uint64_t id;
    if (trace->section == SEQUENCE && hl_scan_number(&at, 10, &id) && hl_scan_is_done(at))
        return take_step(trace, id, err);
    if (hl_scan_is_done(line))
        return HL_OK;
    if (trace->section != ENDED && is_only(line, closes[trace->section])) {
        trace->section++;
        return HL_OK;
    }
    switch (trace->section) {
    case START:
        return hl_fail(err, "expected " MARK);
    case HEADER:
        if (hl_scan_text(&at, "branch_instruction_count:"))
            hl_scan_number(&at, 10, &trace->declared);
        else if (hl_scan_text(&at, "total_instruction_count:"))
            hl_scan_number(&at, 10, &trace->promised_insns);
        return HL_OK;
    case NODES:
        return take_node(trace, line, err);
    case EDGES:
        return take_edge(trace, line, err);
    case SEQUENCE:
        return hl_fail(err, "'%.40s' is not an edge's id", line);
    default:
        return hl_fail(err, "more follows the EOF line");
    }
}

static hl_status read_graph(graph *trace, hl_error *err)
{
    HL_TRY(hl_import_job_read_lines(trace->job, take_line, trace, err));
    if (trace->section != ENDED)
        return hl_fail(err, "cut short: the closing EOF line is missing");
    hl_import_result *result = &trace->job->result;
    if (trace->walked > trace->declared)
        result->header_branches = trace->declared;
    if (result->length.insns + trace->insns > trace->promised_insns)
        result->header_insns = trace->promised_insns;
    if (trace->walked < trace->declared) /* shortened on purpose, or the EOF line would be gone */
        result->ending.kind = HL_ENDED_PARTIAL;
    else if (trace->promised_insns > result->length.insns + trace->insns)
        trace->insns = trace->promised_insns - result->length.insns;
    return hl_import_job_end_thread(trace->job, 1, trace->insns, err);
}

static hl_status convert_bt9(hl_import_job *job, hl_error *err)
{
    graph trace = {.job = job};
    hl_status status = read_graph(&trace, err);
    free(trace.nodes.items);
    free(trace.edges.items);
    return status;
}

const hl_importer hl_bt9_importer = {
    .name = "bt9",
    .recognises_line = is_bt9_mark,
    .convert = convert_bt9,
};
