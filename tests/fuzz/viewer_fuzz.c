/*
 * A request to the viewer, about the files that FUZZ_INPUTS lists with a line for each. The input
 * is "ENDPOINT NAME=VALUE NAME=VALUE...": splitting a URL is libmicrohttpd's job.
 */
#include <string.h>

#include "models/config/preset.h"
#include "sim/report/values.h"
#include "sim/viewer/endpoints.h"
#include "tests/fuzz/fuzz.h"

static hl_viewer *open_once(void)
{
    static hl_viewer viewer;
    static const char *paths[8];
    if (*paths)
        return &viewer;
    char *list = getenv("FUZZ_INPUTS");
    for (size_t i = 0; list && i + 1 < HL_LENGTH(paths); i++)
        paths[i] = strsep(&list, "\n");
    hl_config config;
    hl_error err;
    require(*paths && hl_config_preset(&config, "tiny", &err) == HL_OK);
    require(hl_viewer_open(&viewer, paths, &config, &err) == HL_OK);
    return &viewer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest = text;
    const char *endpoint = strsep(&rest, " ");
    json_t *parameters = json_object(), *answer;
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        json_object_set_new(parameters, name, hl_json_text(value ? value : ""));
    }
    hl_error err = {""};
    require(hl_viewer_ask(open_once(), endpoint, parameters, &answer, &err) == HL_OK ||
            *err.message);
    json_decref(answer);
    json_decref(parameters);
    free(text);
    return 0;
}
