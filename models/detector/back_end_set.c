/*
 * Runs only one back end of each kindred, the one with the widest counters. The others follow it:
 * they take no paths, and are read from it. Shortly before a count could overflow in the narrowest
 * of them, that one gets a copy of its state, and runs by itself from there.
 *
 *     18 bits  -------+---------+----------------->
 *     16 bits         |         +----------------->
 *     12 bits         +--------------------------->
 *                     a count nears 2^12, and 2^16
 */
#include "models/detector/back_end_set.h"

#include <stdlib.h>
#include <string.h>

#include "models/config/storage.h"
#include "models/detector/back_end.h"

enum {
    MOST_KEY_BITS = 32
};

typedef struct member {
    hl_back_end back_end;
    hl_config config, kindred;
    size_t leader;       /* the member that runs for it, which may be itself */
    uint32_t least_bits; /* if it runs: the narrowest counters among it and its followers */
    uint64_t safe_paths; /* and how many paths cannot overflow those */
} member;

struct hl_back_end_set {
    const hl_front_end *front_end;
    HL_ARRAY(member) members;
    HL_ARRAY(member *) running; /* during a batch; it has room for all */
    uint64_t key_widths;        /* a bit for each value of key_bits among them */
    hl_key_numbering numberings[MOST_KEY_BITS + 1];
};

hl_status hl_back_end_set_create(hl_back_end_set **out, const hl_front_end *front_end,
                                 hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    (*out)->front_end = front_end;
    return HL_OK;
}

/* Of the members that `from` runs for, hands those with counters of at most `bits` to `to`. */
static void hand_over(hl_back_end_set *set, size_t from, size_t to, uint32_t bits)
{
    member *all = set->members.items;
    all[from].least_bits = all[from].config.counter_bits;
    all[to].least_bits = all[to].config.counter_bits;
    all[from].safe_paths = all[to].safe_paths = 0;
    for (member *each = all; each < all + set->members.count; each++) {
        if (each->leader == from && each->config.counter_bits <= bits)
            each->leader = to;
        if (each->config.counter_bits < all[each->leader].least_bits)
            all[each->leader].least_bits = each->config.counter_bits;
    }
}

static void join_kindred(hl_back_end_set *set, size_t added)
{
    member *all = set->members.items;
    size_t kin = 0;
    while (memcmp(&all[kin].kindred, &all[added].kindred, sizeof(hl_config)) != 0)
        kin++;
    size_t leader = all[kin].leader;
    if (all[leader].config.counter_bits < all[added].config.counter_bits)
        hand_over(set, leader, added, UINT32_MAX);
    else
        hand_over(set, added, leader, UINT32_MAX);
}

hl_status hl_back_end_set_attach(hl_back_end_set *set, const hl_config *config, hl_error *err)
{
    size_t added = set->members.count;
    member alone = {.config = *config, hl_back_end_kindred(config), .leader = added};
    if (!hl_array_push(&set->members, alone) || !hl_array_reserve(&set->running, added + 1))
        return hl_fail_memory(err);
    set->key_widths |= UINT64_C(1) << config->key_bits;
    if (!hl_config_is_summed(config)) /* reading a tally writes to it, so none is shared */
        join_kindred(set, added);
    else
        set->members.items[added].least_bits = config->counter_bits;
    return hl_back_end_init(&set->members.items[added].back_end, config, set->front_end, err);
}

void hl_back_end_set_watch_first(hl_back_end_set *set, hl_observer observer)
{
    member *first = set->members.items;
    size_t leader = first->leader;
    if (leader) {
        hl_back_end_copy(&first->back_end, &set->members.items[leader].back_end);
        first->leader = 0;
        hand_over(set, leader, 0, 0);
    }
    hl_table_watch(first->back_end.table, observer);
}

/* Lets the narrowest of the leader's followers go. Returns the one that then runs for them. */
static member *fork_narrowest(hl_back_end_set *set, const member *leader)
{
    member *all = set->members.items, *forked = all;
    while (&all[forked->leader] != leader || forked->config.counter_bits != leader->least_bits)
        forked++;
    hl_back_end_copy(&forked->back_end, &leader->back_end);
    hand_over(set, (size_t)(leader - all), (size_t)(forked - all), leader->least_bits);
    return forked;
}

/* Finding the highest count takes a look at each entry, so that must last for as many paths. */
static bool can_go_on_together(member *leader)
{
    if (leader->safe_paths)
        return true;
    leader->safe_paths =
        hl_low_bits(leader->least_bits) - hl_table_highest_count(leader->back_end.table);
    return leader->safe_paths >= leader->config.entries;
}

/* `numbering` may be NULL. False when memory runs out. */
static bool serve(hl_back_end_set *set, member *leader, hl_key_numbering *numbering,
                  hl_path_batch rest)
{
    if (!hl_table_use_numbering(leader->back_end.table, numbering))
        return false;
    while (rest.count && leader->least_bits < leader->config.counter_bits) {
        if (!can_go_on_together(leader)) {
            member *forked = fork_narrowest(set, leader);
            if (!hl_table_use_numbering(forked->back_end.table, numbering))
                return false;
            hl_back_end_take(&forked->back_end, rest);
            continue;
        }
        size_t count = rest.count < leader->safe_paths ? rest.count : leader->safe_paths;
        hl_back_end_take(&leader->back_end, (hl_path_batch){rest.paths, count, rest.times});
        leader->safe_paths -= count;
        rest.paths += count;
        rest.count -= count;
    }
    hl_back_end_take(&leader->back_end, rest);
    return true;
}

/* Serves the tables with these `key_bits`, which can share one numbering. */
static hl_status serve_all(hl_back_end_set *set, const hl_path_batch *finished, unsigned key_bits,
                           hl_error *err)
{
    double searches = 0; /* for each path, that a numbering would save */
    set->running.count = 0;
    for (size_t i = 0; i < set->members.count; i++) {
        member *each = &set->members.items[i];
        if (each->leader == i && each->config.key_bits == key_bits) {
            set->running.items[set->running.count++] = each;
            searches += hl_table_searches_saved(each->back_end.table);
        }
    }
    hl_key_numbering *numbering = &set->numberings[key_bits];
    if (searches <= 1) { /* numbering a path costs about as much as one */
        hl_key_numbering_restart(numbering);
        numbering = NULL;
    } else if (!hl_key_numbering_add(numbering, finished, hl_front_end_shortener(set->front_end),
                                     key_bits)) {
        return hl_fail_memory(err);
    }
    for (size_t i = 0; i < set->running.count; i++) {
        if (!serve(set, set->running.items[i], numbering, *finished))
            return hl_fail_memory(err);
        HL_TRY(hl_tally_check(set->running.items[i]->back_end.tally, err));
    }
    return HL_OK;
}

hl_status hl_back_end_set_take(hl_back_end_set *set, const hl_path_batch *finished, hl_error *err)
{
    for (uint64_t widths = set->key_widths; widths && finished->count; widths &= widths - 1)
        HL_TRY(serve_all(set, finished, (unsigned)__builtin_ctzll(widths), err));
    return HL_OK;
}

hl_detection hl_back_end_set_read(const hl_back_end_set *set, size_t which)
{
    const member *chosen = &set->members.items[which];
    hl_detection detection = hl_back_end_read(&set->members.items[chosen->leader].back_end);
    detection.storage_bits = hl_config_storage(&chosen->config).total;
    return detection;
}

void hl_back_end_set_free(hl_back_end_set *set)
{
    if (!set)
        return;
    for (size_t i = 0; i < set->members.count; i++)
        hl_back_end_free(&set->members.items[i].back_end);
    for (size_t i = 0; i < HL_LENGTH(set->numberings); i++)
        hl_key_numbering_free(&set->numberings[i]);
    free(set->members.items);
    free(set->running.items);
    free(set);
}
