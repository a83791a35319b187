/* SimPoint's two files, parted by a '|'. What is accepted has the order and the sum it should. */
#include <math.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "traces/import/simpoints.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static fuzz_file points, weights;
    const uint8_t *bar = memchr(data, '|', size);
    size_t first = bar ? (size_t)(bar - data) : size, second = bar ? first + 1 : 0;
    hl_simpoints chosen;
    hl_error err;
    if (hl_simpoints_read(&chosen, fuzz_fill(&points, data, first),
                          fuzz_fill(&weights, data + second, size - second), &err) == HL_OK) {
        double total = 0;
        for (size_t i = 0; i < chosen.count; i++) {
            require(chosen.items[i].weight > 0);
            require(!i || chosen.items[i - 1].interval < chosen.items[i].interval);
            total += chosen.items[i].weight;
        }
        require(fabs(total - 1) < 1e-9);
    }
    free(chosen.items);
    return 0;
}
