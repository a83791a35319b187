/*
 * The same text as a configuration file, as an argument of --set, as a study file, and as a
 * database's spelling of a design or a setup.
 */
#include <string.h>

#include "models/config/check.h"
#include "models/config/file.h"
#include "models/config/line.h"
#include "models/config/preset.h"
#include "models/config/storage.h"
#include "sim/study/study.h"
#include "tests/fuzz/fuzz.h"

/* What was accepted must come back the same from a saved file. */
static void check_round_trip(const hl_config *config)
{
    char text[8192];
    hl_config again = {0};
    hl_error err;
    FILE *stream = fmemopen(text, sizeof text, "w+");
    hl_config_write(config, stream);
    rewind(stream);
    require(hl_config_read(&again, stream, "saved", &err) == HL_OK);
    require(memcmp(config, &again, sizeof again) == 0);
    fclose(stream);
    require(hl_config_check(config, &err) != HL_OK || hl_config_storage(config).total > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    const char *path = fuzz_fill(&file, data, size);
    char *text = strndup((const char *)data, size);
    hl_config config;
    hl_error err;
    require(hl_config_preset(&config, "default", &err) == HL_OK);
    if (hl_config_load(&config, path, &err) == HL_OK ||
        hl_config_assign(&config, text, &err) == HL_OK)
        check_round_trip(&config);
    if (hl_config_line_parse(&config, text, &err) == HL_OK)
        check_round_trip(&config);
    hl_setup setup;
    require(hl_setup_parse(&setup, text, &err) != HL_OK || setup.scoring.top_k);

    /* A study can name other files and patterns, which are kept from leading out of its folder. */
    hl_study study = {0};
    if (!memchr(data, '/', size))
        hl_study_load(&study, path, &err);
    hl_study_free(&study);
    free(text);
    return 0;
}
