/* Describes where threads' time went; see threads.h. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/report/threads.h"

static bool is_timed(const hl_thread_run *run)
{
    return run->clock == HL_CLOCK_NANOSECONDS;
}

/* Without the kernel's accounts, all the time between waits passes for running. */
static bool is_known(const hl_thread_run *run, uint32_t row, hl_thread_state state)
{
    bool sampled = run->threads.items[row].slices.count;
    if (state == HL_STATE_READY)
        return sampled && !(hl_thread_process(run, row)->blind_spots & HL_BLIND_SCHEDULER);
    return sampled || state != HL_STATE_BLOCKED;
}

static json_t *describe_thread(const hl_thread_run *run, uint32_t number,
                               const hl_selection *selection)
{
    const hl_thread *thread = &run->threads.items[number];
    hl_thread_times times = hl_thread_times_of(thread, selection->start, selection->end);
    json_t *row = json_object();
    hl_json_add_thread(row, run, number);
    json_object_set_new(row, "name", hl_json_text(thread->name));
    json_object_set_new(row, "runtime", json_boolean(thread->runtime));
    hl_json_add_extent(row, run, (hl_extent){thread->start, thread->end});
    json_object_set_new(row, "waits", hl_json_count(times.waits));
    json_object_set_new(row, "seconds", hl_json_seconds(run, times.alive));
    for (hl_thread_state state = 0; state < HL_STATES; state++) {
        char key[32];
        snprintf(key, sizeof key, "%s_seconds", hl_thread_state_name(state));
        json_object_set_new(row, key,
                            is_known(run, number, state) ? hl_json_seconds(run, times.in[state])
                                                         : json_null());
    }
    json_object_set_new(row, "spinning_seconds", hl_json_seconds(run, times.spinning));
    return row;
}

hl_status hl_json_add_threads(json_t *result, hl_thread_run *run, const hl_selection *selection,
                              size_t top, hl_error *err)
{
    (void)top;
    (void)err;
    json_t *rows = json_array();
    for (uint32_t i = 0; i < run->threads.count; i++)
        if (hl_selects_thread(selection, i) && run->threads.items[i].start < selection->end &&
            run->threads.items[i].end >= selection->start)
            json_array_append_new(rows, describe_thread(run, i, selection));
    json_object_set_new(result, "threads", rows);
    return HL_OK;
}

/* Adds `state`, `type` and `object`. Several objects of a kind go by the name of the kind. */
static void add_awaited(json_t *row, hl_thread_run *run, const char *state, uint32_t object,
                        bool mixed)
{
    json_object_set_new(row, "state", hl_json_text(state));
    json_object_set_new(
        row, "type",
        hl_json_text(object ? hl_object_type_name(run->objects.items[object].type) : NULL));
    json_object_set_new(row, "object",
                        hl_json_text(!object ? NULL
                                     : mixed ? hl_run_object_noun(run, object)
                                             : hl_run_object_label(run, object)));
}

static json_t *describe_wait_site(hl_thread_run *run, const hl_wait_site *site)
{
    json_t *row = json_object();
    add_awaited(row, run, hl_thread_state_name(site->state), site->object, site->mixed);
    hl_json_add_site(row, hl_run_site_numbered(run, site->site));
    json_object_set_new(row, "waits", hl_json_count(site->count));
    json_object_set_new(row, "seconds", hl_json_seconds(run, site->time));
    json_object_set_new(row, "spinning_seconds", hl_json_seconds(run, site->spinning));
    hl_json_add_extent(row, run, site->extent);
    return row;
}

static json_t *describe_node(hl_thread_run *run, const hl_wait_node *node, size_t number)
{
    json_t *row = json_pack("{sI so sI}", "node", (json_int_t)number, "parent",
                            node->depth ? json_integer(node->parent) : json_null(), "depth",
                            (json_int_t)node->depth);
    add_awaited(row, run, node->object ? hl_thread_state_name(node->state) : NULL, node->object,
                node->mixed);
    hl_json_add_site(row, hl_run_site_numbered(run, node->site));
    json_object_set_new(row, "waits", hl_json_count(node->count));
    json_object_set_new(row, "seconds", hl_json_seconds(run, node->time));
    return row;
}

hl_status hl_json_add_waits(json_t *result, hl_thread_run *run, const hl_selection *selection,
                            size_t top, hl_error *err)
{
    hl_wait_sites sites;
    hl_wait_tree tree = {0};
    hl_status status = hl_sum_wait_sites(&sites, run, selection, err);
    if (status == HL_OK)
        status = hl_sum_wait_tree(&tree, run, selection, err);
    json_t *rows = json_array(), *nodes = json_array();
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(sites.count, top); i++)
        json_array_append_new(rows, describe_wait_site(run, &sites.items[i]));
    for (size_t i = 0; status == HL_OK && i < tree.count; i++)
        json_array_append_new(nodes, describe_node(run, &tree.items[i], i));
    json_object_set_new(result, "waits", rows);
    json_object_set_new(result, "tree", nodes);
    free(sites.items);
    free(tree.items);
    return status;
}

static json_t *describe_region(const hl_thread_run *run, const hl_region_total *region)
{
    static const char *const kinds[] = {"openmp", "barrier", "join"};
    json_t *row = json_pack("{ss}", "kind", kinds[region->kind]);
    hl_json_add_site(row, hl_run_site_numbered(run, region->site));
    json_object_set_new(row, "phases", hl_json_count(region->phases));
    json_object_set_new(row, "threads", json_integer(region->threads));
    json_object_set_new(row, "longest_seconds", hl_json_seconds(run, region->longest));
    json_object_set_new(row, "mean_seconds", hl_json_seconds(run, region->mean));
    json_object_set_new(row, "imbalance",
                        hl_json_share(hl_excess(region->longest, region->mean), region->longest));
    json_object_set_new(row, "lost_seconds", hl_json_seconds(run, region->lost));
    json_object_set_new(row, "slowest", hl_json_text(run->threads.items[region->slowest].label));
    hl_json_add_extent(row, run, region->extent);
    return row;
}

hl_status hl_json_add_regions(json_t *result, hl_thread_run *run, const hl_selection *selection,
                              size_t top, hl_error *err)
{
    hl_region_totals regions = {0};
    hl_status status = is_timed(run) ? hl_sum_regions(&regions, run, selection, err) : HL_OK;
    json_t *rows = json_array();
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(regions.count, top); i++)
        json_array_append_new(rows, describe_region(run, &regions.items[i]));
    json_object_set_new(result, "regions", rows);
    free(regions.items);
    return status;
}

static json_t *describe_stretches(hl_thread_run *run, const hl_path_total *total)
{
    json_t *row = json_object();
    hl_json_add_thread(row, run, total->thread);
    add_awaited(row, run, hl_thread_state_name(total->state), total->object, false);
    hl_json_add_site(row, hl_run_site_numbered(run, total->site));
    json_object_set_new(row, "seconds", hl_json_seconds(run, total->time));
    json_object_set_new(row, "serial_seconds", hl_json_seconds(run, total->serial));
    hl_json_add_extent(row, run, total->longest);
    return row;
}

hl_status hl_json_add_critical_path(json_t *result, hl_thread_run *run,
                                    const hl_selection *selection, size_t top, hl_error *err)
{
    hl_path_totals totals;
    hl_status status = hl_sum_critical_path(&totals, run, selection, err);
    uint64_t time = 0, serial = 0;
    json_t *rows = json_array();
    for (size_t i = 0; status == HL_OK && i < totals.count; i++) {
        time += totals.items[i].time;
        serial += totals.items[i].serial;
        if (i < hl_json_bound(totals.count, top))
            json_array_append_new(rows, describe_stretches(run, &totals.items[i]));
    }
    json_object_set_new(result, "critical_seconds", hl_json_seconds(run, time));
    json_object_set_new(result, "serial_seconds", hl_json_seconds(run, serial));
    json_object_set_new(result, "critical_path", rows);
    free(totals.items);
    return status;
}

static json_t *describe_messages(const hl_thread_run *run, const hl_message_total *total,
                                 bool by_site)
{
    json_t *row =
        json_pack("{sI sI}", "sender", (json_int_t)total->from, "receiver", (json_int_t)total->to);
    if (by_site) {
        hl_json_add_site(row, hl_run_site_numbered(run, total->send_site));
        const hl_code_site *receive = hl_run_site_numbered(run, total->receive_site);
        json_object_set_new(row, "receive_function", hl_json_text(receive->function));
        json_object_set_new(row, "receive_module", hl_json_text(receive->module));
        json_object_set_new(row, "receive_file", hl_json_text(receive->file));
        json_object_set_new(row, "receive_line",
                            receive->line ? json_integer(receive->line) : json_null());
        json_object_set_new(row, "receive_where", hl_json_text(receive->where));
        hl_json_add_extent(row, run, total->lateness);
    } else {
        json_object_set_new(row, "messages", hl_json_count(total->messages));
        json_object_set_new(row, "bytes", hl_json_count(total->bytes));
    }
    json_object_set_new(row, "late_messages",
                        is_timed(run) ? hl_json_count(total->late_messages) : json_null());
    json_object_set_new(row, "late_seconds", hl_json_seconds(run, total->late));
    json_object_set_new(row, "caused_seconds", hl_json_seconds(run, total->caused));
    return row;
}

hl_status hl_json_add_messages(json_t *result, hl_thread_run *run, const hl_selection *selection,
                               size_t top, hl_error *err)
{
    hl_message_totals matrix, late = {0};
    hl_status status = hl_sum_message_matrix(&matrix, run, selection, err);
    if (status == HL_OK && is_timed(run))
        status = hl_sum_late_senders(&late, run, selection, err);
    json_t *pairs = json_array(), *senders = json_array();
    for (size_t i = 0; status == HL_OK && i < matrix.count; i++)
        json_array_append_new(pairs, describe_messages(run, &matrix.items[i], false));
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(late.count, top); i++)
        json_array_append_new(senders, describe_messages(run, &late.items[i], true));
    json_object_set_new(result, "messages", pairs);
    json_object_set_new(result, "unmatched_messages", hl_json_count(run->unmatched));
    json_object_set_new(result, "late_senders", senders);
    free(matrix.items);
    free(late.items);
    return status;
}
