/* A path's row is the profile's, with the counts that fall inside the section. */
#include "sim/json/sections.h"

#include "sim/json/paths.h"
#include "sim/threads/sections.h"

static json_t *describe_paths(const hl_sections *found, const hl_section *section,
                              const hl_thread_run *run, uint64_t top)
{
    uint32_t process = run->objects.items[section->object].process;
    const hl_profile *profile = found->profiles.items[process];
    json_t *rows = json_array();
    for (size_t i = 0, count; i < section->paths && (!top || i < top); i++) {
        const hl_section_path *inside = &found->paths.items[section->first_path + i];
        hl_path path = hl_profile_paths(profile, &count)[inside->path];
        path.count = inside->count;
        path.instructions = inside->instructions;
        json_array_append_new(rows,
                              hl_json_path(profile, &path, run->processes.items[process].symbols));
    }
    return rows;
}

static json_t *describe_section(const hl_sections *found, const hl_section *section,
                                hl_thread_run *run, uint64_t top)
{
    const hl_code_site *site = hl_run_site_numbered(run, section->site);
    json_t *row = json_object();
    json_object_set_new(row, "lock", hl_json_text(hl_run_object_label(run, section->object)));
    json_object_set_new(row, "function", hl_json_text(site->function));
    json_object_set_new(row, "file", hl_json_text(site->file));
    json_object_set_new(row, "line", site->line ? json_integer(site->line) : json_null());
    json_object_set_new(row, "where", hl_json_text(site->where));
    json_object_set_new(row, "acquisitions", hl_json_count(section->acquisitions));
    json_object_set_new(row, "instructions", hl_json_count(section->instructions));
    json_object_set_new(row, "paths", describe_paths(found, section, run, top));
    return row;
}

hl_status hl_json_sections(json_t **out, hl_thread_run *run, uint64_t top, hl_error *err)
{
    hl_sections found;
    hl_status status = hl_sum_sections(&found, run, err);
    *out = status == HL_OK ? json_array() : NULL;
    for (size_t i = 0; *out && i < found.sections.count && (!top || i < top); i++)
        json_array_append_new(*out, describe_section(&found, &found.sections.items[i], run, top));
    hl_sections_free(&found);
    return status;
}
