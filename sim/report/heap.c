/* The fields of what threads and lines allocated; see threads.h. */
#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/threads/sum_heap.h"

/* A null `total` is one that could not be observed. */
// clang-format off
#define USE(F) \
    F(allocations, COUNT, CSV SQL SHOW(2, NULL),         IF(total, total->allocations)) \
    F(bytes,       COUNT, CSV SQL SHOW(1, NULL),         IF(total, total->bytes)) \
    F(peak_bytes,  COUNT, CSV SQL SHOW(3, "peak"),       IF(total, total->peak)) \
    F(live_bytes,  COUNT, CSV SQL SHOW(4, "at the end"), IF(total, total->live))
static HL_FIELDS(use_fields, USE, .name = "HeapUse");

#define BY_THREAD(F) \
    F(thread, THREAD,            CSV SQL SHOW(2, NULL), total->owner) \
    F(use,    GROUP(use_fields), CSV SQL SHOW(1, NULL), add_use(row, total))
HL_FIELDS(hl_heap_thread_fields, BY_THREAD, .name = "HeapThread");

#define BY_SITE(F) \
    F(site, SITE_NO,           CSV SQL SHOW(2, NULL), total->owner) \
    F(use,  GROUP(use_fields), CSV SQL SHOW(1, NULL), add_use(row, total))
HL_FIELDS(hl_heap_site_fields, BY_SITE, .name = "HeapSite");

#define HEAP(F) \
    F(use,            GROUP(use_fields),           JSON, add_use(heap, all)) \
    F(threads,        LIST(hl_heap_thread_fields), JSON, threads) \
    F(distinct_sites, COUNT,                       JSON, summary.sites.count) \
    F(sites,          LIST(hl_heap_site_fields),   JSON, sites)
static HL_FIELDS(heap_fields, HEAP, .name = "Heap");

#define PART(F) F(heap, OBJECT(heap_fields), JSON, heap)
static HL_FIELDS(part_fields, PART, .name = "HeapPart");
// clang-format on

static void add_use(json_t *row, const hl_heap_total *total)
{
    HL_SET_FIELDS(row, USE);
}

hl_status hl_json_add_heap(json_t *result, hl_thread_run *run, const hl_selection *selection,
                           size_t top, hl_error *err)
{
    hl_heap_summary summary;
    hl_status status = hl_sum_heap(&summary, run, selection, err);
    json_t *heap = json_object(), *threads = json_array(), *sites = json_array();
    for (size_t i = 0; status == HL_OK && i < summary.threads.count; i++) {
        const hl_heap_total *total = &summary.threads.items[i];
        json_t *row = hl_json_new_row(threads);
        HL_SET_FIELDS(row, BY_THREAD);
    }
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(summary.sites.count, top); i++) {
        const hl_heap_total *total = &summary.sites.items[i];
        json_t *row = hl_json_new_row(sites);
        HL_SET_FIELDS(row, BY_SITE);
    }
    bool seen = summary.sites.count || !(run->blind_spots & (HL_BLIND_PROGRAM | HL_BLIND_HEAP));
    const hl_heap_total *all = seen ? &summary.all : NULL;
    HL_SET_FIELDS(heap, HEAP);
    HL_SET_FIELDS(result, PART);
    hl_heap_summary_free(&summary);
    return status;
}
