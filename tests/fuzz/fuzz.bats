#!/usr/bin/env bats
# A short, seeded run of each fuzzer. `make fuzz` is the long one.
# Slow suite: about 20 s.

load ../support/helpers

# fuzz NAME [RUNS]
fuzz() {
    "$BATS_TEST_DIRNAME/run" "$BUILD/fuzz/$1" corpus -seed=1 -runs="$(is_full && echo 15000 || echo "${2-3000}")"
}

@test "no trace upsets the reader, the profile or the model" {
    fuzz trace
}

@test "no file upsets the reader of events" {
    fuzz events
}

@test "no input upsets an importer" {
    fuzz import
}

@test "no log upsets the reader of dumps" {
    fuzz dump
}

@test "no text upsets the readers of configurations and studies" {
    fuzz config
}

@test "no XML upsets the reader of races" {
    fuzz races
}

@test "no text upsets the reader of rules, or their messages" {
    fuzz rule 1000
}

@test "no line table upsets the search for its checksums" {
    fuzz dwarf
}

@test "no request upsets the viewer" {
    fuzz viewer 1000
}

@test "nothing that a program writes over the recorder's words upsets the collector" {
    fuzz recorder 200
}

@test "nothing that a program writes over its rings upsets the reader of those" {
    fuzz rings
}

@test "no text upsets the reader of SimPoint's files" {
    fuzz simpoints 1000
}

@test "no text upsets the readers of ports, mappings and numbers" {
    fuzz text
}
