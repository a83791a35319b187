#!/usr/bin/env bats
# The example system around a block that drains.

load ../../support/helpers
load example

@test "a block that drains loses no record, and the program's output and time are its own" {
    full_only
    write_example --preset drained
    cat >program.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include "system.h"
#define BIT(n) if (bits >> n & 1) ones++;
static volatile int ones;
int main(void)
{
    system_set_interrupts(0);
    printf("A line that records");
    for (int i = 0; i < 6000; i++) {
        int bits = rand();
        BIT(1) BIT(2) BIT(3) BIT(4) BIT(5) BIT(6) BIT(7) BIT(8) BIT(9) BIT(10)
    }
    printf(" interrupt.\n");
}
C
    run -0 example SOURCES=program.c
    assert_contains "$output" "A line that records interrupt."
    # A turn is under 70 instructions; a record takes thousands to print.
    (($(sed -n 's/^main returned.* and \([0-9]*\) instructions.*/\1/p' <<<"$output") < 6000 * 70))
    assert_json '[.drained | .records > 64, .lost, .missing]' '[true,0,0]' decode "$EXAMPLE/build/console.log"
}
