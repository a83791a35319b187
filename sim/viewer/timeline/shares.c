/* Takes the heaviest keys out one by one; what is left are the others. */
#include "sim/viewer/timeline/shares.h"

#include <math.h>

#include "sim/report/field_table.h"

/* A remainder below this share is only the error of rounding. */
static const double LEAST_REST = 1e-9;

// clang-format off
/* `named` has the heaviest first. `rest` is in no path, or filtered out. */
#define SHARES(F) \
    F(from,        COUNT, JSON, times->from) \
    F(to,          COUNT, JSON, times->to) \
    F(named,       ANY("[key: number, share: number][]"), JSON, named) \
    F(named_total, SHARE, JSON, in_named / all) \
    F(other,       SHARE, JSON, in_others / all) \
    F(rest,        SHARE, JSON, rest < LEAST_REST ? 0 : rest)
HL_FIELDS(hl_shares_fields, SHARES, .name = "Shares");
// clang-format on

static int heaviest_key(const hl_key_times *times)
{
    int heaviest = HL_FIRST_KEY;
    for (int key = HL_FIRST_KEY; key < HL_KEY_LIMIT; key++)
        heaviest = times->by_key[key] > times->by_key[heaviest] ? key : heaviest;
    return heaviest;
}

json_t *hl_json_shares(const hl_key_times *times, size_t most_named)
{
    double keyed = 0, in_named = 0, in_others = 0;
    for (int key = HL_KEY_OTHER; key < HL_KEY_LIMIT; key++)
        keyed += times->by_key[key];
    /* A path that calls interrupted can bring more into a range than the range holds. */
    double all = fmax(1, fmax(times->all, keyed)), rest = (times->all - keyed) / all;

    hl_key_times left = *times;
    json_t *named = json_array();
    for (size_t i = 0; i < most_named; i++) {
        int key = heaviest_key(&left);
        if (left.by_key[key] > 0)
            json_array_append_new(named,
                                  json_pack("[if]", key - HL_FIRST_KEY, left.by_key[key] / all));
        in_named += left.by_key[key];
        left.by_key[key] = 0;
    }
    for (int key = HL_KEY_OTHER; key < HL_KEY_LIMIT; key++)
        in_others += left.by_key[key];
    json_t *shares = json_object();
    HL_SET_FIELDS(shares, SHARES);
    return shares;
}
