/* The readers of dumps and of stored records. Each '$' in a dump becomes the right checksum. */
#include <ctype.h>
#include <string.h>

#include "models/config/check.h"
#include "sim/hardware/table_dump.h"
#include "tests/fuzz/fuzz.h"

static void sign(FILE *out, const uint8_t *data, size_t size)
{
    unsigned check = 0xffff;
    bool is_record = false;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '$') {
            fprintf(out, "*%04x", check);
            check = is_record ? 0xffff : check;
            continue;
        }
        if (data[i] == '@') { /* a record's line has a checksum of its own */
            is_record = size - i >= 10 && !memcmp(data + i, "@hl record", 10);
            check = is_record ? 0xffff : check;
        }
        fputc(data[i], out);
        check ^= isspace(data[i]) ? 0 : data[i] << 8;
        for (int bit = 0; bit < 8 && !isspace(data[i]); bit++)
            check = (check << 1 ^ (check & 0x8000 ? 0x1021 : 0)) & 0xffff;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file file;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    sign(out, data, size);
    fclose(out);
    hl_table_dump dump = {0};
    hl_error err;
    if (hl_table_dump_read(&dump, fuzz_fill(&file, text, length), size % 2, &err) == HL_OK) {
        require(hl_config_check(&dump.config, &err) == HL_OK);
        hl_table_dump_add_records(&dump, fuzz_fill(&file, data, size), &err);
        hl_detection found = hl_table_dump_detection(&dump);
        require(hl_detection_table(&found).entry_count == dump.config.entries);
        require(found.drained.records == dump.records && dump.records <= dump.taken);
    }
    hl_table_dump_free(&dump);
    free(text);
    return 0;
}
