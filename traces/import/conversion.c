/* The file is created late, since a log may name its architecture only with its first line. */
#include "traces/import/conversion.h"

enum {
    PROGRESS_EVERY = 1 << 16 /* branches */
};

hl_status hl_conversion_read_lines(hl_conversion *conversion, hl_line_taker *take, void *context,
                                   hl_error *err)
{
    char *line;
    hl_status status;
    while ((status = hl_input_line(conversion->input, &line, err)) == HL_OK)
        HL_TRY(take(context, line, err));
    return status == HL_END ? HL_OK : status;
}

bool hl_conversion_line_is_cut(hl_conversion *conversion)
{
    bool cut = hl_input_line_is_open(conversion->input);
    if (cut)
        conversion->result.ending.kind = HL_ENDED_PARTIAL;
    return cut;
}

static hl_status written(hl_conversion *conversion, hl_status status)
{
    conversion->output_failed |= status != HL_OK;
    return status;
}

static hl_status create(hl_conversion *conversion, hl_error *err)
{
    const hl_elf_code *code = &conversion->code;
    hl_origin origin = {.architecture = conversion->architecture,
                        .source = conversion->result.format};
    HL_TRY(hl_writer_create(&conversion->writer, conversion->request->output, &origin, err));
    for (size_t i = 0; i < code->segments.count; i++)
        HL_TRY(hl_writer_add_module(conversion->writer, &code->segments.items[i].module, err));
    return HL_OK;
}

static hl_status begin(hl_conversion *conversion, hl_error *err)
{
    return conversion->writer ? HL_OK : written(conversion, create(conversion, err));
}

hl_status hl_conversion_check_insns(uint64_t insns, hl_error *err)
{
    return insns <= UINT32_MAX ? HL_OK : hl_fail(err, "2^32 instructions or more without a branch");
}

hl_status hl_conversion_add(hl_conversion *conversion, uint32_t thread, hl_branch branch,
                            hl_error *err)
{
    const hl_import_request *request = conversion->request;
    hl_position *length = &conversion->result.length;
    HL_TRY(begin(conversion, err));
    length->insns += branch.insns;
    if (++length->branches % PROGRESS_EVERY == 0 && request->on_progress)
        request->on_progress(request->context, length->branches,
                             hl_input_progress(conversion->input));
    return written(conversion, hl_writer_add(conversion->writer, thread, &branch, 1, err));
}

hl_status hl_conversion_add_counted(hl_conversion *conversion, hl_branch branch, uint64_t *insns,
                                    hl_error *err)
{
    HL_TRY(hl_conversion_check_insns(*insns, err));
    branch.insns = (uint32_t)*insns;
    *insns = 0;
    return hl_conversion_add(conversion, 1, branch, err);
}

hl_status hl_conversion_add_gap(hl_conversion *conversion, hl_error *err)
{
    HL_TRY(begin(conversion, err));
    return written(conversion, hl_writer_add_gap(conversion->writer, err));
}

hl_status hl_conversion_end_thread(hl_conversion *conversion, uint32_t thread, uint64_t insns,
                                   hl_error *err)
{
    HL_TRY(begin(conversion, err));
    conversion->result.length.insns += insns;
    return written(conversion, hl_writer_end_thread(conversion->writer, thread, insns, err));
}

hl_status hl_conversion_finish(hl_conversion *conversion, hl_error *err)
{
    HL_TRY(begin(conversion, err));
    return written(conversion,
                   hl_writer_finish(conversion->writer, conversion->result.ending, err));
}
