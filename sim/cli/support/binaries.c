/* A copy is known by its build id, so nobody has to say what it is a copy of. */
#include "sim/cli/support/binaries.h"

#include <sys/stat.h>

#include "sim/cli/support/terminal.h"

hl_status cli_offer_binaries(const cli_list *paths, cli_trace *traces, size_t count, hl_error *err)
{
    for (size_t i = 0; i < paths->count && paths->items[i]; i++) {
        bool used = false;
        for (size_t trace = 0; trace < count; trace++)
            HL_TRY(hl_symbols_offer(traces[trace].symbols, paths->items[i], &used, err));
        if (!used)
            return hl_fail(err, "%s: this build was not recorded", paths->items[i]);
    }
    return HL_OK;
}

hl_status cli_check_source_folder(const char *folder, hl_error *err)
{
    struct stat status;
    if (folder && (stat(folder, &status) || !S_ISDIR(status.st_mode)))
        return hl_fail(err, "--source-dir: %s is not a folder", folder);
    return HL_OK;
}

void cli_warn_of_sources(const hl_sources *sources)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        const hl_source_file *file = &sources->files.items[i];
        if (file->problem)
            cli_say("warning: no text for %s: %s; --source-dir can name a true copy", file->path,
                    file->problem);
    }
}
