/* perf2bolt is llvm-bolt -aggregate-only under another name, which it does not know with a suffix.
 */
#include "sim/optimisers/bolt_tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/locate.h"
#include "common/text.h"
#include "common/tool.h"

enum {
    OLDEST_VERSION = 16,
    NEWEST_VERSION = 40,
};

hl_status hl_bolt_tool_locate(char path[PATH_MAX], hl_error *err)
{
    if (hl_locate_tool("llvm-bolt", HL_BOLT_PACKAGE, path, err) == HL_OK)
        return HL_OK;
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        char name[32];
        hl_error ignored;
        snprintf(name, sizeof name, "llvm-bolt-%d", version);
        if (hl_locate_program(name, path, &ignored) == HL_OK)
            return HL_OK;
    }
    return HL_FAILED;
}

/* Adds up the rejected ranges, and keeps the line that says best why it failed, if it did. */
static void read_log(FILE *log, uint64_t *rejected, hl_error *reason)
{
    static const char *const marks[] = {
        "traces mismatching disassembled function contents: ",
        "traces involving unknown regions: ",
    };
    char line[sizeof reason->message / 2];
    bool has_error = false;
    while (fgets(line, sizeof line, log)) {
        for (size_t i = 0; i < HL_LENGTH(marks); i++) {
            const char *mark = strstr(line, marks[i]);
            *rejected += mark ? strtoull(mark + strlen(marks[i]), NULL, 10) : 0;
        }
        if (!has_error && *hl_text_trim(line))
            hl_error_set(reason, "%s", hl_text_trim(line));
        has_error |= strstr(line, "ERROR") || strstr(line, "PLEASE submit a bug report");
    }
}

hl_status hl_bolt_tool_convert(const char *binary, const char *input, const char *output,
                               uint64_t *rejected, hl_error *err)
{
    char bolt[PATH_MAX];
    HL_TRY(hl_bolt_tool_locate(bolt, err));
    FILE *log = tmpfile();
    if (!log)
        return hl_fail_errno(err, "cannot make a file for BOLT's messages");
    const char *argv[] = {bolt, binary, "-aggregate-only", "-pa", "-p", input, "-o", output, NULL};
    hl_error why, reason = {"it said nothing"};
    hl_status status = hl_tool_run(argv, NULL, fileno(log), &why);
    *rejected = 0;
    if (fseek(log, 0, SEEK_SET) == 0)
        read_log(log, rejected, &reason);
    fclose(log);
    return status == HL_OK ? HL_OK : hl_fail(err, "%s: %s", why.message, reason.message);
}
