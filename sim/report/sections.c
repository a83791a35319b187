/* A path's row is the profile's, with the counts that fall inside the section. */
#include "sim/report/sections.h"

#include "sim/report/paths.h"
#include "sim/threads/sections.h"

static json_t *describe_paths(const hl_sections *found, const hl_section *section,
                              const hl_thread_run *run, size_t top)
{
    const hl_profile *profile = found->profile;
    json_t *rows = json_array();
    for (size_t i = 0, count; i < hl_json_bound(section->paths, top); i++) {
        const hl_section_path *inside = &found->paths.items[section->first_path + i];
        hl_path path = hl_profile_paths(profile, &count)[inside->path];
        path.count = inside->count;
        path.instructions = inside->instructions;
        json_array_append_new(rows, hl_json_path(profile, &path, run->processes.items[0].symbols));
    }
    return rows;
}

static json_t *describe_section(const hl_sections *found, const hl_section *section,
                                hl_thread_run *run, size_t top)
{
    const hl_code_site *site = hl_run_site_numbered(run, section->site);
    json_t *row = json_object();
    json_object_set_new(row, "name", hl_json_text(hl_run_object_label(run, section->object)));
    hl_json_add_site(row, site);
    json_object_set_new(row, "acquisitions", hl_json_count(section->acquisitions));
    json_object_set_new(row, "instructions", hl_json_count(section->instructions));
    json_object_set_new(row, "paths", describe_paths(found, section, run, top));
    return row;
}

hl_status hl_json_add_sections(json_t *result, hl_thread_run *run, const hl_selection *selection,
                               size_t top, hl_error *err)
{
    hl_sections found;
    hl_status status = hl_sum_sections(&found, run, selection, err);
    json_t *rows = run->clock == HL_CLOCK_INSTRUCTIONS ? json_array() : json_null();
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(found.sections.count, top); i++)
        json_array_append_new(rows, describe_section(&found, &found.sections.items[i], run, top));
    json_object_set_new(result, "critical_sections", rows);
    hl_sections_free(&found);
    return status;
}
