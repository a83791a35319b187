#!/usr/bin/env bats
# scripts/check-docs, on a small manual of its own.
# shellcheck disable=SC2016 # the backquotes are Markdown's

load ../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p docs/commands sim
    touch sim/a.c
    printf '%s\n' '# `run`' '## Warm-up, and JSON' '```' '# A comment' '[not](a-link)' '```' >docs/commands/run.md
    echo '[a](docs/commands/run.md#warm-up-and-json), [b](https://example.org), `sim/a.c`, `sim/NAME.c`' >README.md
}

# refuses LINE MESSAGE
refuses() {
    printf '# Page\n%s\n' "$1" >docs/page.md
    run -1 "$ROOT/scripts/check-docs"
    assert_equal "$output" "docs/page.md:2: $2"
}

@test "links must lead to a file and a heading" {
    "$ROOT/scripts/check-docs"
    refuses '[a](commands/run.md#run) [b](run.md)' "the link to run.md leads to no file"
    refuses '[a](#page) [b](#run)' "the link to #run leads to no heading"
    refuses '[a](commands/run.md#a-comment)' "the link to commands/run.md#a-comment leads to no heading"
}

@test "paths into the source must exist" {
    refuses '`sim/` has `sim/a.c` and `sim/b.c`' "there is no sim/b.c"
}
