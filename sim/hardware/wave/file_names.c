/* Names the files that go with a waveform. */
#include <string.h>
#include <sys/stat.h>

#include "common/output.h"
#include "sim/hardware/wave/save_file.h"
#include "sim/hardware/wave/wave.h"

static bool name_sibling(char name[PATH_MAX], const char *path, const char *dot, const char *ending)
{
    return snprintf(name, PATH_MAX, "%.*s%s", (int)(dot - path), path, ending) < PATH_MAX;
}

/* The user names only the waveform, and may have arranged rows by hand in a save file beside it. */
static bool is_users_own(const char *save)
{
    struct stat file;
    if (stat(save, &file) != 0 || !S_ISREG(file.st_mode) || !file.st_size)
        return false;
    char line[sizeof HL_SAVE_FILE_HEADING];
    FILE *stream = fopen(save, "re");
    if (!stream)
        return true;
    bool ours = fgets(line, sizeof line, stream) && strcmp(line, HL_SAVE_FILE_HEADING) == 0;
    fclose(stream);
    return !ours;
}

hl_status hl_wave_files_name(hl_wave_files *files, const char *path, hl_error *err)
{
    const char *dot = strrchr(path, '.');
    files->is_vcd = dot && strcmp(dot, ".vcd") == 0;
    if (!dot || !(files->is_vcd || strcmp(dot, ".fst") == 0))
        return hl_misuse(err, "%s: the name must end in .fst or .vcd", path);
    if (strpbrk(basename(path), "\r\n"))
        return hl_misuse(err, "a save file cannot name a waveform with a line break in its name");
    if (!name_sibling(files->wave, path, dot, dot) ||
        !name_sibling(files->save, path, dot, ".gtkw") ||
        !name_sibling(files->filters, path, dot, ".filters"))
        return hl_fail(err, "%.200s...: path too long", path);
    struct stat old;
    if (stat(files->filters, &old) == 0 && !S_ISDIR(old.st_mode))
        return hl_fail(err, "cannot write the filters: %s is not a folder", files->filters);
    HL_TRY(hl_output_check(files->wave, err));
    HL_TRY(hl_output_check(files->save, err));
    if (is_users_own(files->save))
        return hl_fail(
            err, "%s was not written by wave, and would be lost; rename it, or choose another -o",
            files->save);
    return HL_OK;
}
