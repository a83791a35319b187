/* The text as the XML of Helgrind or DRD. */
#include <string.h>

#include "sim/report/races.h"
#include "sim/threads/races/document.h"
#include "sim/threads/races/groups.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    FILE *stream = fopen(fuzz_fill(&file, data, size), "r");
    hl_races races = {0};
    hl_error err;
    if (hl_races_read(&races, stream, "fuzz", &err) == HL_OK) {
        require(hl_races_finish(&races, &err) == HL_OK);
        require(races.flaw || memmem(data, size, "</valgrindoutput", strlen("</valgrindoutput")));
        json_t *document = hl_json_races(&races);
        require(document);
        json_decref(document);
    }
    hl_races_free(&races);
    fclose(stream);
    return 0;
}
