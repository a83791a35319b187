/* The address of each instruction that a RISC-V hart retired, in hexadecimal, one to a line. */
#include <string.h>

#include "traces/import/cells.h"
#include "traces/import/hart.h"
#include "traces/import/importer.h"
#include "traces/import/scan.h"

typedef struct list {
    hl_import_job *job;
    hl_hart hart;
    size_t width; /* of the latest address, in characters; 0 before the first */
} list;

static bool parse_address(const hl_cells *cells, uint64_t *pc)
{
    if (cells->count != 1)
        return false;
    const char *at = cells->items[0];
    return hl_scan_number(&at, 16, pc) && !*at;
}

static bool is_address_line(char *line)
{
    hl_cells cells;
    uint64_t pc;
    hl_cells_split(&cells, line, HL_ANY_SEPARATOR);
    return parse_address(&cells, &pc);
}

static bool is_header(const hl_cells *cells)
{
    return cells->count == 1 &&
           (strcasecmp(cells->items[0], "pc") == 0 || strcasecmp(cells->items[0], "address") == 0);
}

static hl_status take_line(void *context, char *line, hl_error *err)
{
    list *addresses = context;
    const hl_elf_code *code = &addresses->job->code;
    hl_cells cells;
    hl_cells_split(&cells, line, HL_ANY_SEPARATOR);
    if (!cells.count || (!addresses->width && is_header(&cells)))
        return HL_OK;
    /* Editors leave out the last line ending too, so only a short last address counts as cut. */
    size_t width = strlen(cells.items[0]);
    if (width < addresses->width && hl_import_job_line_is_cut(addresses->job))
        return HL_OK;
    addresses->width = width;

    uint64_t pc;
    if (!parse_address(&cells, &pc))
        return hl_fail(err, "expected one hexadecimal address, such as 0x80000010");
    if (pc % 2)
        return hl_fail(err, "'%.40s' is odd, so no instruction lies there", cells.items[0]);
    pc = hl_riscv_address(code->isa, pc);
    hl_insn insn;
    if (!hl_elf_code_fetch(code, pc, &insn))
        return hl_hart_leave(&addresses->hart, pc, err);
    return hl_hart_execute(&addresses->hart, &insn, err);
}

static hl_status convert_addresses(hl_import_job *job, hl_error *err)
{
    list addresses = {job, hl_hart_new(job, 0), 0};
    hl_status status = hl_import_job_read_lines(job, take_line, &addresses, err);
    if (status == HL_OK)
        status = hl_hart_finish(&addresses.hart, err);
    hl_hart_free(&addresses.hart);
    return status;
}

const hl_importer hl_addresses_importer = {
    .name = "addresses",
    .needs_elf = true,
    .recognises_line = is_address_line,
    .convert = convert_addresses,
};
