/* The fields of a named loop. Its iterations have those of a true loop's. */
#include "sim/report/naming.h"

#include "sim/report/field_table.h"
#include "sim/report/loops.h"
#include "sim/report/paths.h"

// clang-format off
#define NAMED_LOOP(F) \
    F(head,           ADDRESS, JSON,        loop->head) \
    F(instructions,   COUNT, SHOW(2, NULL), loop->instructions) \
    F(share,          SHARE, SHOW(1, NULL), \
      hl_json_share(loop->instructions, naming->instructions)) \
    F(trips,          COUNT, SHOW(3, NULL), named->joined.trips) \
    F(top_iterations, LIST(hl_iteration_fields), JSON, list_iterations(naming, named)) \
    F(first,          TEXT,  SHOW(4, NULL), NOT_IN_JSON) \
    F(second,         TEXT,  SHOW(5, NULL), NOT_IN_JSON) \
    F(place,          GROUP(hl_place_fields), SHOW(6, NULL), \
      hl_json_add_loop_place(row, symbols, loop))
HL_FIELDS(hl_named_loop_fields, NAMED_LOOP, .name = "NamedLoop");
// clang-format on

static json_t *list_iterations(const hl_naming *naming, const hl_named_loop *named)
{
    json_t *rows = json_array();
    hl_loop counted = {.trips.total = named->joined.trips};
    hl_iteration iteration = {0};
    hl_error err;
    for (size_t i = 0; i < named->joined.named; i++)
        if (hl_loops_iteration(naming->loops, named->loop, named->joined.commonest[i], &iteration,
                               &err) == HL_OK)
            json_array_append_new(rows, hl_json_iteration(&counted, &iteration));
    free(iteration.steps.items);
    return rows;
}

json_t *hl_json_named_loop(const hl_naming *naming, const hl_named_loop *named, hl_symbols *symbols)
{
    const hl_loop *loop = named->loop;
    json_t *row = json_object();
    HL_SET_FIELDS(row, NAMED_LOOP);
    return row;
}

json_t *hl_json_named_loops(const hl_naming *naming, uint64_t top, hl_symbols *symbols)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < hl_json_bound(naming->list.count, top); i++)
        json_array_append_new(rows, hl_json_named_loop(naming, &naming->list.items[i], symbols));
    return rows;
}
