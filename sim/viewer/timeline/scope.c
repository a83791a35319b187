/* A report's ranges are columns of a grid, so that the finer grid of each chart fits one exactly.
 */
#include "sim/viewer/timeline/scope.h"

enum {
    QUARTERS = 4,
    STRETCHES = 32,
};

hl_status hl_scope_read(hl_scope *scope, const hl_api_request *request, uint64_t length,
                        hl_error *err)
{
    uint64_t thread = 0;
    *scope = (hl_scope){.to = length, .length = length};
    HL_TRY(hl_api_request_number(request, "from", &scope->from, err));
    HL_TRY(hl_api_request_number(request, "to", &scope->to, err));
    HL_TRY(hl_api_request_number(request, "thread", &thread, err));
    HL_TRY(hl_api_request_number(request, "loop", &scope->filter.code.loop, err));
    if (scope->to > length)
        scope->to = length;
    if (scope->from && scope->from >= length)
        return hl_misuse(err, "the range starts past the end of the run");
    if (length && scope->from >= scope->to)
        return hl_misuse(err, "the range must start before it ends");
    if (thread > HL_MAX_THREAD)
        return hl_misuse(err, "threads are numbered from 1 to %d", HL_MAX_THREAD);
    scope->filter.thread = (uint32_t)thread;
    scope->filter.code.function = hl_api_request_text(request, "function");
    scope->filter.code.module = hl_api_request_text(request, "module");
    return HL_OK;
}

hl_status hl_scope_read_trace(hl_scope *scope, const hl_api_request *request, hl_error *err)
{
    return hl_scope_read(scope, request, hl_reader_length(request->input->reader).insns, err);
}

hl_window hl_scope_window(const hl_scope *scope)
{
    return (hl_window){
        .skip = scope->from,
        .count = scope->to < scope->length ? scope->to - scope->from : 0,
        .thread = scope->filter.thread,
    };
}

static hl_status embed_parts(hl_report_part *part, hl_time_grid parts, const char *colour,
                             hl_error *err)
{
    for (size_t i = 0; i < parts.columns; i++)
        HL_TRY(hl_embed(part,
                        json_pack("{so so ss*}", "from", hl_json_count(hl_time_grid_edge(parts, i)),
                                  "to", hl_json_count(hl_time_grid_edge(parts, i + 1)), "colour",
                                  colour),
                        err));
    return HL_OK;
}

hl_status hl_embed_charts(hl_report_part *part, uint64_t length, const char *const *colours,
                          hl_error *err)
{
    static const size_t depths[] = {1, 4, 32};
    size_t reached = 0, cost = 0;
    for (size_t i = 0; i < HL_LENGTH(depths); i++) {
        size_t room = part->room;
        if (reached && cost / reached * depths[i] > room)
            break;
        hl_time_grid parts = hl_time_grid_over(0, length, depths[i]);
        for (const char *const *colour = colours; *colour; colour++)
            HL_TRY(embed_parts(part, parts, *colour, err));
        cost = room - part->room;
        reached = depths[i];
    }
    hl_report_part_note(part, "The timeline gains no detail past a zoom of about %zu times.",
                        reached);
    return HL_OK;
}

hl_status hl_embed_statistics(hl_report_part *part, uint64_t length, hl_error *err)
{
    size_t room = part->room;
    HL_TRY(hl_embed(part, NULL, err));
    size_t cost = room - part->room, count = STRETCHES;
    if (QUARTERS * cost > part->room)
        return HL_OK;
    HL_TRY(embed_parts(part, hl_time_grid_over(0, length, QUARTERS), NULL, err));
    while (count > QUARTERS && count * cost > part->room)
        count /= 2;
    return count > QUARTERS ? embed_parts(part, hl_time_grid_over(0, length, count), NULL, err)
                            : HL_OK;
}
