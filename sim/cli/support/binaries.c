/* Checks the folder of sources, and says which of them could not be used. */
#include "sim/cli/support/binaries.h"

#include <sys/stat.h>

#include "sim/cli/support/terminal.h"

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
