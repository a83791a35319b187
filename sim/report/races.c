/* Describes races, their accesses and their stacks. */
#include "sim/report/races.h"

static json_t *known(unsigned number)
{
    return number ? json_integer(number) : json_null();
}

static json_t *with_place(json_t *row, hl_race_frame frame)
{
    json_object_update_new(row, json_pack("{so so so so}", "function", hl_json_text(frame.function),
                                          "module", hl_json_text(frame.module), "file",
                                          hl_json_text(frame.file), "line", known(frame.line)));
    return row;
}

static json_t *describe_stack(hl_race_stack stack)
{
    json_t *frames = json_array();
    for (size_t i = 0; i < stack.depth; i++) {
        json_t *row = json_pack("{so}", "address", hl_json_address(stack.frames[i].address));
        json_array_append_new(frames, with_place(row, stack.frames[i]));
    }
    return frames;
}

static json_t *describe_access(const hl_race_access *access)
{
    json_t *row = json_object();
    json_object_set_new(row, "kind", hl_json_text(hl_race_action_name(access->action)));
    json_object_set_new(row, "size", known(access->size));
    json_object_set_new(row, "thread", known(access->thread));
    json_object_set_new(row, "thread_name", hl_json_text(access->thread_name));
    json_object_set_new(row, "exact", json_boolean(access->exact));
    with_place(row, hl_race_access_site(access));
    json_object_set_new(row, "source", hl_json_text(access->source));
    json_object_set_new(row, "stack", describe_stack(access->stack));
    json_object_set_new(row, "until", describe_stack(access->until));
    return row;
}

static json_t *describe_race(const hl_race *race, size_t rank)
{
    const hl_race_variable *variable = &race->variable;
    json_t *row = json_object();
    json_object_set_new(row, "rank", hl_json_count(rank));
    json_object_set_new(row, "variable", hl_json_text(variable->name));
    json_object_set_new(row, "storage", json_string(hl_race_storage_name(variable->storage)));
    json_object_set_new(row, "declared_file", hl_json_text(variable->file));
    json_object_set_new(row, "declared_line", known(variable->line));
    json_object_set_new(row, "kind", json_string(hl_race_kind(race)));
    json_object_set_new(row, "count", hl_json_count(race->count));
    json_object_set_new(row, "doubtful", json_boolean(race->doubt != HL_DOUBT_NONE));
    json_object_set_new(row, "doubt", hl_json_text(hl_race_doubt_reason(race->doubt)));
    json_object_set_new(row, "accesses",
                        json_pack("[oo]", describe_access(&race->accesses[0]),
                                  describe_access(&race->accesses[1])));
    json_object_set_new(row, "allocation", describe_stack(variable->allocation));
    json_object_set_new(row, "suppression", hl_json_text(race->suppression));
    return row;
}

static json_t *describe_problem(const hl_race_problem *problem)
{
    json_t *row = json_pack("{so so so}", "kind", hl_json_text(problem->kind), "message",
                            hl_json_text(problem->message), "count", hl_json_count(problem->count));
    with_place(row, hl_race_site(problem->stack));
    json_object_set_new(row, "stack", describe_stack(problem->stack));
    return row;
}

static json_t *describe_suppressed(const hl_race_suppressed *suppressed)
{
    return json_pack("{so so}", "name", hl_json_text(suppressed->name), "count",
                     hl_json_count(suppressed->count));
}

json_t *hl_json_races(const hl_races *races)
{
    json_t *rows = json_array(), *problems = json_array(), *suppressed = json_array();
    for (size_t i = 0; i < races->races.count; i++)
        json_array_append_new(rows, describe_race(&races->races.items[i], i + 1));
    for (size_t i = 0; i < races->problems.count; i++)
        json_array_append_new(problems, describe_problem(&races->problems.items[i]));
    for (size_t i = 0; i < races->suppressed.count; i++)
        json_array_append_new(suppressed, describe_suppressed(&races->suppressed.items[i]));
    return json_pack("{so so sb so so so so}", "tool", hl_json_text(races->tool), "command",
                     hl_json_text(races->command), "complete", !races->flaw, "flaw",
                     hl_json_text(races->flaw), "races", rows, "problems", problems, "suppressed",
                     suppressed);
}
