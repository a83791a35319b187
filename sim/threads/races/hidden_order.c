/*
 * Neither tool sees the order that atomics make, nor so that of the locks, futures and counts of
 * references that are built from them. Such order needs a release after the earlier access, and an
 * acquire before the later one:
 *
 *     thread 1    data = 7;  ...  ready.store(true)
 *     thread 2                    while (!ready.load());  ...  use(data)
 *
 * So the machine code is searched forwards from the one stack and backwards from the other, into
 * every function that is called on the way. Where the way is not known, as at a call through a
 * pointer, it may lead to any atomic in the files that the stacks are in.
 */
#include "sim/threads/races/hidden_order.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

typedef struct search {
    const hl_races *races;
    hl_machine_code *code;
    size_t process;
    bool backwards;
    unsigned effects;
    HL_ARRAY(hl_routine *) called; /* and not yet looked into */
} search;

/* These use atomics, but no program learns from them what another thread has done. */
static const char *const acquire_nothing[] = {
    "std::thread::*spawn*",
    "<std::thread::*>::spawn*",
    "std::thread::*current*",
    "std::thread::thread<*",
    "std::rt::lang_start*",
    "std::env::args*",
    "std::io::stdio::_*print",
    "<alloc::sync::Arc<*> as core::clone::Clone>::clone*",
    "std::_Sp_counted_base<*>::_M_add_ref_copy*",
    NULL,
};

static void take_instruction(search *s, const hl_routine *routine,
                             const hl_decoded_instruction *instruction)
{
    hl_routine *callee = hl_machine_code_routine(s->code, instruction->callee);
    if (callee && (callee->visit == s->code->visit || (s->backwards && !callee->returns)))
        callee = NULL;
    if (!callee && !(instruction->effects & ~s->effects))
        return;
    if (s->backwards && hl_code_place_is_within(
                            (hl_code_place){routine->file, instruction->address}, acquire_nothing))
        return;
    s->effects |= instruction->effects;
    if (callee) {
        callee->visit = s->code->visit;
        s->code->races->exhausted |= !hl_array_push(&s->called, callee);
    }
}

static size_t index_of(const hl_routine *routine, uint64_t address)
{
    return hl_excess(hl_array_count_up_to(&routine->instructions, address), 1);
}

/* The instructions that can come straight after one. Returns how many there are. */
static size_t successors(search *s, const hl_routine *routine, size_t at, size_t next[2])
{
    const hl_decoded_instruction *instruction = &routine->instructions.items[at];
    const hl_routine *callee = hl_machine_code_routine(s->code, instruction->callee);
    size_t count = 0;
    if (instruction->falls_through && at + 1 < routine->instructions.count &&
        (!callee || callee->returns || instruction->is_jump))
        next[count++] = at + 1;
    if (instruction->target)
        next[count++] = index_of(routine, instruction->target);
    return count;
}

/* One pass of marking the instructions that can run after `start`, or before it. True if any was.
 */
static bool spread(search *s, const hl_routine *routine, size_t start, bool *reached)
{
    size_t length = routine->instructions.count;
    bool grew = false;
    for (size_t step = 0; step < length; step++) {
        size_t at = s->backwards ? length - 1 - step : step, next[2];
        if (s->backwards ? reached[at] : !reached[at] && at != start)
            continue;
        if (routine->instructions.items[at].jumps_anywhere) {
            memset(s->backwards ? &reached[at] : reached, true, s->backwards ? 1 : length);
            grew |= s->backwards;
        }
        for (size_t i = successors(s, routine, at, next); i--;) {
            bool *gained = &reached[s->backwards ? at : next[i]];
            if (!*gained && (!s->backwards || reached[next[i]] || next[i] == start))
                grew = *gained = true;
        }
    }
    return grew;
}

static hl_routine *routine_of(search *s, hl_code_file *file, hl_race_frame frame, size_t *start)
{
    for (size_t i = 0; i < s->races->modules.count; i++) {
        const hl_race_module *module = &s->races->modules.items[i];
        if (module->process != s->process || strcmp(module->path, frame.module) != 0)
            continue;
        hl_code_place place = {file, frame.address - module->bias};
        hl_routine *routine = hl_machine_code_routine(s->code, place);
        *start = routine ? index_of(routine, place.address) : 0;
        return routine;
    }
    return NULL;
}

static void take_frame(search *s, hl_race_frame frame)
{
    hl_code_file *file = hl_machine_code_open(s->code, frame.module);
    size_t start;
    hl_routine *routine = file ? routine_of(s, file, frame, &start) : NULL;
    if (!routine) {
        /* After a std::thread's function, the library destroys what that captured. */
        static const char *const destroyers[] = {"/libstdc++.", "/libc++.", NULL};
        if (file || (!s->backwards && hl_race_text_holds(frame.module, destroyers)))
            s->effects |= HL_CODE_UNKNOWN;
        return;
    }
    s->effects |=
        routine->instructions.items[start].effects & (HL_CODE_RELEASES | HL_CODE_ACQUIRES);
    bool *reached = calloc(routine->instructions.count, sizeof *reached);
    s->code->races->exhausted |= !reached;
    while (reached && spread(s, routine, start, reached)) {
    }
    for (size_t at = 0; reached && at < routine->instructions.count; at++)
        if (reached[at])
            take_instruction(s, routine, &routine->instructions.items[at]);
    free(reached);
}

static unsigned finish(search *s)
{
    while (s->called.count) {
        const hl_routine *routine = s->called.items[--s->called.count];
        for (size_t at = 0; at < routine->instructions.count; at++)
            take_instruction(s, routine, &routine->instructions.items[at]);
    }
    free(s->called.items);
    memset(&s->called, 0, sizeof s->called);
    return s->effects;
}

/* A whole stack ends in the C library, or in main. Helgrind keeps 8 frames of an earlier access. */
static bool is_cut(search *s, hl_race_stack stack)
{
    const hl_race_frame *last = stack.depth ? &stack.frames[stack.depth - 1] : NULL;
    return !last || (hl_machine_code_open(s->code, last->module) &&
                     !(last->function && strcmp(last->function, "main") == 0));
}

static unsigned effects_after(search s, const hl_race_access *access)
{
    s.code->visit++;
    if (!access->exact || is_cut(&s, access->stack))
        s.effects |= HL_CODE_UNKNOWN;
    for (size_t i = 0; i < access->stack.depth; i++)
        take_frame(&s, access->stack.frames[i]);
    for (size_t i = 0; i < access->until.depth; i++)
        take_frame(&s, access->until.frames[i]);
    return finish(&s);
}

/* A thread also knows what its creator had acquired. The runtime's start of it acquires nothing. */
static unsigned effects_before(search s, const hl_race *race)
{
    const hl_race_access *access = &race->accesses[0];
    s.code->visit++;
    s.backwards = true;
    size_t depth = access->stack.depth;
    while (depth && !hl_race_frame_is_own(&access->stack.frames[depth - 1]))
        depth--;
    if (depth == access->stack.depth && is_cut(&s, access->stack))
        s.effects |= HL_CODE_UNKNOWN;
    for (size_t i = 0; i < (depth ? depth : access->stack.depth); i++)
        take_frame(&s, access->stack.frames[i]);
    unsigned own = finish(&s);
    for (size_t i = 0; access->thread != 1 && i < race->creators; i++)
        if (s.races->creators.items[i].process == s.process)
            take_frame(&s, s.races->creators.items[i].frame);
    unsigned inherited = finish(&s) & (HL_CODE_ACQUIRES | HL_CODE_ACQUIRES_UNKNOWN);
    return own | inherited | (own & HL_CODE_WAITS ? HL_CODE_ACQUIRES_UNKNOWN : 0);
}

static unsigned effects_of_files(hl_machine_code *code, hl_race_stack stack)
{
    unsigned effects = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        hl_code_file *file = hl_machine_code_open(code, stack.frames[i].module);
        effects |= file ? hl_machine_code_effects(code, file) : 0;
    }
    return effects;
}

bool hl_race_may_be_ordered(const hl_races *races, hl_machine_code *code, const hl_race *race)
{
    const search blank = {races, code, .process = race->process};
    unsigned after = effects_after(blank, &race->accesses[1]);
    if (after & HL_CODE_RELEASES_TO_ANY)
        return true;
    if (!(after & (HL_CODE_RELEASES | HL_CODE_RELEASES_UNKNOWN)))
        return false;
    unsigned before = effects_before(blank, race);
    if (before & HL_CODE_ACQUIRES)
        return true;
    bool may_poll = before & HL_CODE_LOADS && before & HL_CODE_BRANCHES; /* while (!flag) */
    if (!may_poll && !(before & HL_CODE_ACQUIRES_UNKNOWN))
        return false;
    if (after & HL_CODE_RELEASES_UNKNOWN)
        after |= effects_of_files(code, race->accesses[0].stack) |
                 effects_of_files(code, race->accesses[1].stack);
    return after & (before & HL_CODE_ACQUIRES_UNKNOWN ? HL_CODE_RELEASES : HL_CODE_RELEASES_TO_ANY);
}
