#!/usr/bin/env bats
# scripts/check-includes, on a small tree of its own.

load ../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p docs common traces models rtl sim/low sim/high
    printf '| \140%s/\140 | a job |\n' common rtl sim/low sim/high >docs/architecture.md
    printf '#include "%s/a.h"\n' common sim/low sim/high >sim/high/a.c
}

# refuses PART
refuses() {
    run ! "$ROOT/scripts/check-includes"
    assert_contains "$output" "$1"
}

@test "a folder may include from itself and from those above it, and from no other" {
    "$ROOT/scripts/check-includes"
    echo '#include "sim/high/a.h"' >sim/low/a.h
    refuses "sim/low/a.h:1: sim/low/ may not include sim/high/a.h"
    echo '#include "tests/a.h"' >sim/low/a.h
    refuses "sim/low/ may not include tests/a.h"
    echo '#include "common/a.h"' >rtl/a.c
    refuses "rtl/ may not include common/a.h"
}

@test "modules may not include each other in a circle, even by way of their .c files" {
    printf '#include "sim/low/%s.h"\n' x y >sim/low/x.c
    printf '#include "sim/low/%s.h"\n' z >sim/low/y.h
    printf '#include "sim/low/%s.h"\n' z >sim/low/z.c
    "$ROOT/scripts/check-includes"
    echo '#include "sim/low/x.h"' >>sim/low/z.c
    refuses "these modules include each other in a circle:"
    assert_equal "$(printf '%s\n' "${lines[@]:1}" | sort | xargs)" "sim/low/x sim/low/y sim/low/z"
}

@test "the architecture page must match the folders" {
    mv sim/high sim/new
    refuses "sim/new/a.c: its folder is not in docs/architecture.md"
    refuses "there is no folder sim/high/"
}
