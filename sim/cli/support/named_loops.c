/* A cell is an iteration's outcomes, cut if they are long, and its share: "NNT 92%". */
#include "sim/cli/support/named_loops.h"

#include <string.h>

#include "sim/cli/support/table.h"

enum {
    SHOWN = 10 /* outcomes */
};

static json_t *cell_of(const json_t *iteration)
{
    if (!iteration)
        return json_null();
    const char *outcomes = cli_text_at(iteration, "outcomes");
    outcomes = !outcomes ? "..." : *outcomes ? outcomes : "-";
    bool cut = strlen(outcomes) > SHOWN;
    int length = cut ? SHOWN - 3 : SHOWN;
    if (cli_number_at(iteration, "count") == 0)
        return json_sprintf("%.*s%s ?", length, outcomes, cut ? "..." : "");
    return json_sprintf("%.*s%s %.0f%%", length, outcomes, cut ? "..." : "",
                        100 * cli_number_at(iteration, "share"));
}

void cli_add_iteration_cells(json_t *row, const json_t *named)
{
    const json_t *iterations = json_object_get(named, "top_iterations");
    json_object_set_new(row, "first", cell_of(json_array_get(iterations, 0)));
    json_object_set_new(row, "second", cell_of(json_array_get(iterations, 1)));
}
