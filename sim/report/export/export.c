/* The table of export formats. */
#include "sim/report/export/export.h"

#include <string.h>

static const hl_exporter *const exporters[] = {
    &hl_callgrind_exporter, &hl_perfetto_exporter, &hl_otf2_exporter, &hl_simpoint_exporter,
    &hl_bolt_exporter,      &hl_llvm_exporter,     &hl_gcc_exporter,
};

hl_status hl_exporter_find(const char *name, const hl_exporter **out, hl_error *err)
{
    char names[256] = "";
    for (size_t i = 0; i < HL_LENGTH(exporters); i++) {
        *out = exporters[i];
        if (strcasecmp(name, exporters[i]->name) == 0)
            return HL_OK;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", exporters[i]->name);
    }
    return hl_misuse(err, "unknown format '%.200s'; choose from: %s", name, names);
}
