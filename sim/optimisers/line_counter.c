/*
 * Takes one compilation unit at a time. Each row of its line table gets the count of its most
 * frequent byte. Then each function that ran claims its rows, and each call that was inlined into
 * it claims its own from those, so that a row ends up with its innermost instance. Nothing here
 * knows an instruction set.
 */
#include "sim/optimisers/line_counter.h"

#include <dwarf.h>
#include <string.h>

#include "common/search.h"
#include "common/text.h"
#include "sim/optimisers/die.h"

enum {
    MAX_DEPTH = 256,             /* of scopes; deeper ones count as their parents do */
    CALL_DISCRIMINATOR = 0x2136, /* DW_AT_GNU_discriminator, which elfutils does not name */
};

/* The count of the code from here up to the next step. */
typedef struct step {
    uint64_t address, count;
} step;

/* What the code in a scope belongs to. Zeroed, it is of no function that ran. */
typedef struct owner {
    uint32_t instance;
    uint32_t copy; /* tells apart the functions that share an instance, such as gcc's clones */
    int first_line;
    uint64_t entry; /* of the function that it is, or was inlined into */
} owner;

typedef struct row {
    uint64_t start, end, count;
    int line;
    uint32_t discriminator;
    owner owner;
} row;

/* A branch that may lead to a function, which a later unit may describe. */
typedef struct call {
    const hl_taken_branch *branch;
    uint32_t line;
    uint64_t caller; /* its entry */
} call;

typedef struct counter {
    hl_source_profile *profile;
    const hl_source_dialect *dialect;
    hl_functions *symbols;
    HL_ARRAY(step) steps;
    HL_ARRAY(hl_taken_branch) branches; /* by where they start; no returns */
    HL_ARRAY(row) rows;                 /* of the current unit, by address */
    HL_ARRAY(owner) functions;          /* by copy, less one */
    HL_ARRAY(call) calls;
    bool is_own_unit; /* the dialect's compiler made it */
    bool met_foreign_unit, met_discriminator, met_undeclared;
} counter;

static bool list_counts(counter *state, const hl_module_ranges *counts)
{
    if (!hl_array_reserve(&state->steps, 2 * counts->ranges.count + 1) ||
        !hl_array_reserve(&state->branches, counts->branches.count + 1))
        return false;
    step *steps = state->steps.items;
    for (size_t i = 0; i < counts->ranges.count; i++) {
        const hl_counted_range *range = &counts->ranges.items[i];
        steps[state->steps.count++] = (step){range->first, range->count};
        steps[state->steps.count++] = (step){range->last + !range->stops_short, -range->count};
    }
    hl_array_sort_by_key(&state->steps);
    size_t kept = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < state->steps.count; i++) {
        sum += steps[i].count;
        if (i + 1 == state->steps.count || steps[i + 1].address != steps[i].address)
            steps[kept++] = (step){steps[i].address, sum};
    }
    state->steps.count = kept;

    for (size_t i = 0; i < counts->branches.count; i++)
        if (!hl_kind_returns(counts->branches.items[i].kind))
            state->branches.items[state->branches.count++] = counts->branches.items[i];
    hl_array_sort_by_key(&state->branches);
    return true;
}

static uint64_t highest_count(const counter *state, uint64_t start, uint64_t end)
{
    size_t at = hl_array_count_up_to(&state->steps, start);
    uint64_t highest = at ? state->steps.items[at - 1].count : 0;
    for (; at < state->steps.count && state->steps.items[at].address < end; at++)
        highest = hl_most(highest, state->steps.items[at].count);
    return highest;
}

static bool has_run(const counter *state, Dwarf_Die *scope)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &start, &end)) > 0;)
        if (start < end && highest_count(state, start, end))
            return true;
    return false;
}

/* Of several rows for one address, only the last has any code. */
static bool list_rows(counter *state, Dwarf_Die *unit)
{
    Dwarf_Lines *table;
    size_t count;
    state->rows.count = 0;
    if (dwarf_getsrclines(unit, &table, &count) != 0)
        return true;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(table, i);
        row added = {0};
        bool is_end = true;
        dwarf_lineendsequence(line, &is_end);
        dwarf_lineaddr(line, &added.start);
        dwarf_lineaddr(dwarf_onesrcline(table, i + 1), &added.end);
        if (is_end || added.start >= added.end)
            continue;
        dwarf_lineno(line, &added.line);
        dwarf_linediscriminator(line, &added.discriminator);
        added.count = highest_count(state, added.start, added.end);
        if (!hl_array_push(&state->rows, added))
            return false;
    }
    return true;
}

static void claim_rows(counter *state, Dwarf_Die *scope, owner claimant)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &start, &end)) > 0;)
        for (size_t i = start ? hl_array_count_up_to(&state->rows, start - 1) : 0;
             i < state->rows.count && state->rows.items[i].start < end; i++)
            state->rows.items[i].owner = claimant;
}

/* Returns the factor for its counts. Another compiler's discriminators mean nothing to this one. */
static uint32_t place_line(counter *state, const owner *in, int line, uint32_t discriminator,
                           hl_line_place *place)
{
    *place = (hl_line_place){.offset = (uint16_t)(line - in->first_line)};
    if (!state->dialect->decode || !state->is_own_unit)
        return 1;
    state->met_discriminator |= discriminator != 0;
    place->discriminator = discriminator;
    return state->dialect->decode(&place->discriminator);
}

/* Makes *inner, which starts as the scope's parent, own the scope's code. */
static bool enter_instance(counter *state, Dwarf_Die *scope, const char *name, owner *inner)
{
    hl_line_place place = {0};
    if (inner->instance)
        place_line(state, inner, (int)hl_die_number(scope, DW_AT_call_line),
                   hl_die_number(scope, CALL_DISCRIMINATOR), &place);
    inner->instance = hl_source_profile_instance(state->profile, inner->instance, place, name);
    inner->first_line = hl_die_first_line(scope);
    claim_rows(state, scope, *inner);
    return inner->instance;
}

/* A function with a cold part lists the part that holds its entry first. */
static bool enter_function(counter *state, Dwarf_Die *scope, owner *inner)
{
    const char *name = hl_die_function_name(scope);
    Dwarf_Addr base, end;
    *inner = (owner){0};
    if (!name || !has_run(state, scope))
        return true;
    dwarf_ranges(scope, 0, &base, &inner->entry, &end);
    inner->copy = (uint32_t)state->functions.count + 1;
    state->met_undeclared |=
        !hl_die_number(scope, DW_AT_decl_line) && !dwarf_hasattr_integrate(scope, DW_AT_artificial);
    char *full_name = hl_die_copy_full_name(state->symbols, name, inner->entry);
    bool fits = full_name && enter_instance(state, scope, full_name, inner);
    free(full_name);
    return fits && hl_array_push(&state->functions, *inner);
}

/* GCC describes a lambda within the function that has it, which need not have run itself. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool visit(counter *state, Dwarf_Die *parent, owner outer, unsigned depth)
{
    Dwarf_Die scope;
    for (int end = dwarf_child(parent, &scope); !end; end = dwarf_siblingof(&scope, &scope)) {
        int tag = dwarf_tag(&scope);
        owner inner = outer;
        if (tag == DW_TAG_subprogram && !enter_function(state, &scope, &inner))
            return false;
        if (tag == DW_TAG_inlined_subroutine && outer.instance && hl_die_function_name(&scope) &&
            !enter_instance(state, &scope, hl_die_function_name(&scope), &inner))
            return false;
        if (depth < MAX_DEPTH && !visit(state, &scope, inner, depth + 1))
            return false;
    }
    return true;
}

static bool note_calls(counter *state, const row *code, uint32_t line)
{
    for (size_t i = code->start ? hl_array_count_up_to(&state->branches, code->start - 1) : 0;
         i < state->branches.count && state->branches.items[i].from < code->end; i++)
        if (!hl_array_push(&state->calls,
                           (call){&state->branches.items[i], line, code->owner.entry}))
            return false;
    return true;
}

/* Line 0 is for code that comes from no one line. */
static bool count_row(counter *state, const row *code)
{
    hl_source_profile *profile = state->profile;
    for (uint32_t i = code->owner.instance; i; i = profile->instances.items[i].parent)
        profile->instances.items[i].total += code->count * (code->end - code->start);
    if (!code->line)
        return note_calls(state, code, 0);

    hl_line_place place;
    uint32_t factor = place_line(state, &code->owner, code->line, code->discriminator, &place);
    uint32_t number = hl_source_profile_line(profile, code->owner.instance, place);
    if (!number)
        return false;
    hl_counted_line *line = &profile->lines.items[number];
    if (line->copy != code->owner.copy) {
        line->copy = code->owner.copy;
        line->earlier = line->count;
    }
    line->count = hl_most(line->count, line->earlier + code->count * factor);
    return note_calls(state, code, number);
}

static int by_copy(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->owner.copy != b->owner.copy ? hl_compare(a->owner.copy, b->owner.copy)
                                          : hl_compare(b->start, a->start);
}

/* With -gsplit-dwarf the scopes are in another file, and `scopes` is not `unit`. */
static bool count_unit(counter *state, Dwarf_Die *unit, Dwarf_Die *scopes)
{
    if (!has_run(state, unit))
        return true;
    const char *producer = hl_die_text(scopes, DW_AT_producer);
    bool is_assembly = dwarf_srclang(scopes) == DW_LANG_Mips_Assembler;
    state->is_own_unit = producer && strstr(producer, state->dialect->producer);
    state->met_foreign_unit |= !state->is_own_unit && !is_assembly;
    if (is_assembly)
        return true;
    if (!list_rows(state, unit) || !visit(state, scopes, (owner){0}, 0))
        return false;
    /* Lists grow at the front, so going backwards leaves lines in the order of their code. */
    if (state->rows.count)
        qsort(state->rows.items, state->rows.count, sizeof(row), by_copy);
    for (size_t i = 0; i < state->rows.count; i++)
        if (state->rows.items[i].owner.instance && !count_row(state, &state->rows.items[i]))
            return false;
    return true;
}

static int by_entry(const void *left, const void *right)
{
    return hl_compare(((const owner *)left)->entry, ((const owner *)right)->entry);
}

static hl_source_instance *function_entered_by(const counter *state, const hl_taken_branch *branch)
{
    const owner *found = bsearch(&(owner){.entry = branch->to}, state->functions.items,
                                 state->functions.count, sizeof(owner), by_entry);
    return found ? &state->profile->instances.items[found->instance] : NULL;
}

/* A jump to a function's entry is a tail call, unless it is that function's own loop. */
static bool count_calls(counter *state)
{
    qsort(state->functions.items, state->functions.count, sizeof(owner), by_entry);
    for (size_t i = 0; i < state->branches.count; i++) {
        hl_source_instance *callee = function_entered_by(state, &state->branches.items[i]);
        if (callee)
            callee->entries += state->branches.items[i].count;
    }
    for (size_t i = 0; i < state->calls.count; i++) {
        const call *site = &state->calls.items[i];
        const hl_taken_branch *branch = site->branch;
        hl_source_instance *callee = function_entered_by(state, branch);
        bool is_loop = hl_kind_stays_in_frame(branch->kind) && branch->to == site->caller;
        if (callee && is_loop)
            callee->entries -= hl_least(callee->entries, branch->count);
        if (!callee || is_loop || !site->line || branch->kind == HL_TRAP)
            continue;
        uint32_t number = hl_source_profile_callee(state->profile, site->line, callee->name);
        if (!number)
            return false;
        hl_line_callee *counted = &state->profile->callees.items[number];
        counted->count += branch->count;
        counted->is_indirect |= branch->kind == HL_ICALL || branch->kind == HL_IJUMP;
    }
    return true;
}

static bool count_units(counter *state, hl_training *training)
{
    Dwarf_Addr unused;
    Dwarf *dwarf = dwfl_module_getdwarf(training->image.debug_module, &unused);
    Dwarf_Die unit, split;
    uint8_t type;
    if (!hl_source_profile_init(state->profile) || !list_counts(state, &training->counts))
        return false;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, &type, &unit, &split) == 0;)
        if (!count_unit(state, &unit, type == DW_UT_skeleton && split.addr ? &split : &unit))
            return false;
    return !state->functions.count || count_calls(state);
}

static int by_instance(const void *left, const void *right)
{
    return hl_compare(((const owner *)left)->instance, ((const owner *)right)->instance);
}

/* Functions of one name that start on different lines are not copies of each other. */
static hl_status warn_of_shared_name(counter *state, hl_training *training, hl_error *err)
{
    owner *functions = state->functions.items;
    qsort(functions, state->functions.count, sizeof(owner), by_instance);
    for (size_t i = 1; i < state->functions.count; i++) {
        if (functions[i].instance != functions[i - 1].instance ||
            functions[i].first_line == functions[i - 1].first_line)
            continue;
        const hl_source_profile *profile = state->profile;
        return hl_training_remark(
            training,
            hl_text_format(
                "warning: functions of one name, such as %s, have their counts added "
                "up, since %s finds them by name; %s",
                profile->names.items[profile->instances.items[functions[i].instance].name],
                state->dialect->compiler, state->dialect->for_unique_names),
            err);
    }
    return HL_OK;
}

static hl_status judge(const counter *state, hl_training *training, hl_error *err)
{
    const hl_source_dialect *dialect = state->dialect;
    const char *path = training->module.path;
    if (!state->functions.count || state->met_undeclared)
        return hl_fail(
            err, "%s: its debug information does not say where %s start; compile with %s", path,
            state->functions.count ? "all its functions" : "the functions that ran",
            dialect->flags);
    if (state->met_foreign_unit)
        return hl_training_remark(
            training,
            hl_text_format("warning: %s did not compile all of %s, and will match only some of "
                           "this profile; build it with %s %s",
                           dialect->compiler, path, dialect->compiler, dialect->flags),
            err);
    if (dialect->decode && !state->met_discriminator)
        return hl_training_remark(
            training,
            hl_text_format("warning: %s has no discriminators, which tell the branches of one "
                           "line apart; compile with %s",
                           path, dialect->flags),
            err);
    return HL_OK;
}

hl_status hl_line_counter_check(hl_training *training, const hl_source_dialect *dialect,
                                hl_error *err)
{
    HL_TRY(hl_image_load_debug(&training->image, err));
    if (training->image.lines.ranges.count)
        return HL_OK;
    return hl_fail(err,
                   "%s has no line tables; compile with %s, or name its debug file with --binary",
                   training->module.path, dialect->flags);
}

hl_status hl_line_counter_run(hl_source_profile *profile, hl_training *training,
                              const hl_source_dialect *dialect, hl_error *err)
{
    counter state = {.profile = profile, .dialect = dialect, .symbols = &training->image.functions};
    hl_status status =
        count_units(&state, training) ? judge(&state, training, err) : hl_fail_memory(err);
    if (status == HL_OK)
        status = warn_of_shared_name(&state, training, err);
    free(state.steps.items);
    free(state.branches.items);
    free(state.rows.items);
    free(state.functions.items);
    free(state.calls.items);
    return status;
}
