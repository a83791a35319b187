/* The fields of critical sections. A path's row is the profile's, with the counts that fall inside.
 */
#include "sim/report/paths.h"
#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/threads/sections.h"

/* In CSV, each path also says which section it lies in. */
// clang-format off
#define PATH(F) \
    F(name,     TEXT, CSV, NOT_IN_JSON) \
    F(taken_at, TEXT, CSV, NOT_IN_JSON) \
    F(path, GROUP(hl_path_fields), CSV SHOW(1, NULL), \
      hl_json_add_path(row, profile, &path, symbols))
HL_FIELDS(hl_critical_section_path_fields, PATH, .name = "CriticalSectionPath",
          .screen = "id, count, instructions, *", .csv = "*, -offset, complete");

#define SECTION(F) \
    F(name,         TEXT,    JSON, hl_run_object_label(run, section->object)) \
    F(process, GROUP(hl_process_fields), JSON, \
      hl_json_add_process(row, run, run->objects.items[section->object].process)) \
    F(site,         SITE_NO, JSON, section->site) \
    F(acquisitions, COUNT,   JSON, section->acquisitions) \
    F(instructions, COUNT,   JSON, section->instructions) \
    F(paths, LIST(hl_critical_section_path_fields), JSON, describe_paths(&found, section, run, top))
static HL_FIELDS(section_fields, SECTION, .name = "CriticalSection");

#define PART(F) F(critical_sections, LIST(section_fields), JSON, IF(!hl_run_is_timed(run), rows))
static HL_FIELDS(part_fields, PART, .name = "CriticalSectionsPart");
// clang-format on

static json_t *describe_paths(const hl_sections *found, const hl_section *section,
                              const hl_thread_run *run, size_t top)
{
    uint32_t process = run->objects.items[section->object].process;
    const hl_profile *profile = found->profiles.items[process];
    hl_symbols *symbols = run->processes.items[process].symbols;
    json_t *rows = json_array();
    for (size_t i = 0, count; i < hl_json_bound(section->paths, top); i++) {
        const hl_section_path *inside = &found->paths.items[section->first_path + i];
        hl_path path = hl_profile_paths(profile, &count)[inside->path];
        path.count = inside->count;
        path.instructions = inside->instructions;
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, PATH);
    }
    return rows;
}

hl_status hl_json_add_critical_sections(json_t *result, hl_thread_run *run,
                                        const hl_selection *selection, size_t top, hl_error *err)
{
    hl_sections found;
    hl_status status = hl_sum_sections(&found, run, selection, err);
    json_t *rows = hl_run_is_timed(run) ? NULL : json_array();
    for (size_t i = 0; rows && status == HL_OK && i < hl_json_bound(found.sections.count, top);
         i++) {
        const hl_section *section = &found.sections.items[i];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, SECTION);
    }
    HL_SET_FIELDS(result, PART);
    hl_sections_free(&found);
    return status;
}
