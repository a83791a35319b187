/*
 * The instruction lists of RISC-V's N-Trace reference code: "0x20010594,BN4" gives an address, a
 * kind and a size in bytes. They do not tell direct from indirect, and they have no traps.
 */
#include <string.h>

#include "traces/import/cells.h"
#include "traces/import/importer.h"
#include "traces/import/scan.h"

typedef struct step {
    uint64_t pc, size;
    bool is_branch;
    hl_kind kind;
} step;

typedef struct list {
    hl_import_job *job;
    step last; /* of size 0 before the first */
    uint64_t insns;
} list;

static bool parse_step(const hl_cells *cells, step *parsed)
{
    static const struct {
        const char *letters;
        bool is_branch;
        hl_kind kind;
    } kinds[] = {
        {"L", false, HL_NOT_TAKEN}, {"BN", true, HL_NOT_TAKEN}, {"B", true, HL_TAKEN},
        {"J", true, HL_JUMP},       {"C", true, HL_CALL},       {"R", true, HL_RET},
    };
    if (cells->count != 2)
        return false;
    const char *at = cells->items[0];
    if (!hl_scan_number(&at, 16, &parsed->pc) || *at)
        return false;
    for (size_t i = 0; i < HL_LENGTH(kinds); i++) {
        size_t length = strlen(kinds[i].letters);
        if (strncasecmp(cells->items[1], kinds[i].letters, length) == 0) {
            at = cells->items[1] + length;
            parsed->is_branch = kinds[i].is_branch;
            parsed->kind = kinds[i].kind;
            return hl_scan_number(&at, 10, &parsed->size) && !*at &&
                   (parsed->size == 2 || parsed->size == 4);
        }
    }
    return false;
}

static bool is_pcseq_line(char *line)
{
    hl_cells cells;
    step parsed;
    hl_cells_split(&cells, line, HL_ANY_SEPARATOR);
    return parse_step(&cells, &parsed);
}

/*
 * Execution went on at `next`. Where the last instruction cannot have led there, some are missing.
 */
static hl_status resolve(list *steps, uint64_t next, hl_error *err)
{
    const step *last = &steps->last;
    uint64_t after = last->pc + last->size;
    bool falls_through = last->kind == HL_NOT_TAKEN || next == after;
    hl_branch branch = {last->pc, next, 0, last->kind};
    if (falls_through)
        branch = (hl_branch){last->pc, after, 0, hl_kind_falling_through(last->kind)};
    if (last->is_branch)
        HL_TRY(hl_import_job_add_counted(steps->job, branch, &steps->insns, err));
    return branch.next == next ? HL_OK : hl_import_job_add_gap(steps->job, err);
}

static hl_status take_line(void *context, char *line, hl_error *err)
{
    list *steps = context;
    hl_cells cells;
    step parsed;
    hl_cells_split(&cells, line, HL_ANY_SEPARATOR);
    if (!cells.count || (!steps->last.size && strcasecmp(cells.items[0], "pc") == 0))
        return HL_OK;
    if (!parse_step(&cells, &parsed))
        return hl_fail(err,
                       "expected an address, a kind (L, B, BN, J, C or R) and a size (2 or 4), "
                       "as in 0x20010594,BN4");
    if (steps->last.size)
        HL_TRY(resolve(steps, parsed.pc, err));
    steps->last = parsed;
    steps->insns++;
    return HL_OK;
}

static hl_status convert_pcseq(hl_import_job *job, hl_error *err)
{
    list steps = {.job = job};
    HL_TRY(hl_import_job_read_lines(job, take_line, &steps, err));
    if (steps.last.is_branch && steps.last.kind == HL_NOT_TAKEN)
        HL_TRY(resolve(&steps, steps.last.pc + steps.last.size, err));
    return hl_import_job_end_thread(job, 1, steps.insns, err);
}

const hl_importer hl_pcseq_importer = {
    .name = "pcseq",
    .recognises_line = is_pcseq_line,
    .convert = convert_pcseq,
};
