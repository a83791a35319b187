/* The names that kinds have in the text form and in JSON. */
#include "traces/format/branch.h"

const char *hl_kind_name(hl_kind kind)
{
    static const char *const names[HL_KIND_COUNT] = {
        "taken", "not-taken", "jump", "ijump", "call", "icall", "ret", "trap", "trap-ret",
    };
    return names[kind];
}
