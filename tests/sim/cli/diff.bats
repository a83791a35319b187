#!/usr/bin/env bats
# hotloop diff between runs, and between builds of an edited program.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load programs

CHANGES='[.paths[] | "\(.change) \(.function) \(.before) \(.after) \(.matched_by)"] | join(", ")'
MOVE='s|/\* ABOVE \*/|int added(int x)\n{\n    return x * sink + 7;\n}|'
LONGER='s/10002/11002/'

# version NAME SED_SCRIPT [FLAGS...]: edits, builds and records NAME.c, NAME and NAME.hlt.
version() {
    local name=$1 edit=$2
    shift 2
    sed -e "$edit" "$PROGRAMS/versions.c" >"$name.c"
    "${COMPILER:-gcc}" -O1 -g "$name.c" -o "$name" "$@"
    hotloop record -o "$name.hlt" -- "./$name"
}

# assert_changes EXPECTED [OPTIONS...]: from old.hlt to new.hlt, in the programs' own code.
assert_changes() {
    local expected=$1
    shift
    assert_json "$CHANGES" "$expected" diff old.hlt new.hlt --by count --module '[on][le][dw]' "$@"
}

# loop_trace TRACE HEAD:EXECUTIONS...: loops of one path and 10 instructions.
loop_trace() {
    local trace=$1
    shift
    printf '%s\n' "$@" | awk -F: '{ for (i = 0; i <= $2; i++) printf "1 %#x taken %#x %d\n", $1 + 8, $1, i ? 10 : 1
        printf "1 %#x ret 0x9000 1\n", $1 + 9 }' | import_text "$trace"
}

@test "tenfold growth is a factor, and a slight change is never -0%" {
    loop_trace old.hlt 256:2 512:2 768:2 1024:10000
    loop_trace new.hlt 256:19 512:25 768:2500 1024:9999
    local screen
    screen=$(hotloop diff old.hlt new.hlt | tr -s ' ')
    assert_contains "$screen" "20 190 +170 +850.0%"
    assert_contains "$screen" "20 250 +230 x12.5"
    assert_contains "$screen" "20 25,000 +24,980 x1,250"
    assert_contains "$screen" "100,000 99,990 -10 <0.1%"
    assert_contains "$screen" "-10 (<1%)"
}

@test "paths grow, shrink, come and go, the largest difference first" {
    loop_trace old.hlt 256:100 512:100 768:30 1024:7
    loop_trace new.hlt 256:150 512:60 1280:20 1024:7
    assert_json '.paths[] | "\(.change) \(.head) \(.before) \(.after) \(.difference) \(.growth)"' \
        "grew 0x100 1000 1500 500 0.5
shrank 0x200 1000 600 -400 -0.4
went 0x300 300 0 -300 -1
came 0x500 0 200 200 null" diff old.hlt new.hlt
    assert_json '[.changes[], .total.before, .total.after]' '[1,1,1,1,1,2378,2378]' diff old.hlt new.hlt
    assert_equal "$(hotloop diff old.hlt new.hlt --by count --top 2 --csv | cut -d, -f1,4-6 | xargs)" \
        "change,before,after,difference grew,100,150,50 shrank,100,60,-40"
    assert_contains "$(hotloop diff old.hlt new.hlt | tr -s ' ')" "1,000 1,500 +500 +50.0%"
    assert_json .paths '[]' diff old.hlt new.hlt --count-branches 50
}

@test "a rebuild that moves every address and line changes only what was changed" {
    mapfile -t chosen < <(builds "gcc -O2" "clang -O0" -- "gcc -O0" "clang -O1")
    for build in "${chosen[@]}"; do
        COMPILER=${build% *} version old '' "${build#* }"
        COMPILER=${build% *} version new "$MOVE; $LONGER" "${build#* }" -no-pie
        assert_changes "grew steady 10000 11000 source"
    done
    assert_json '.paths[0] | .id != .id_before' true diff old.hlt new.hlt
}

@test "a line added within a function does not mix up its loops" {
    version old ''
    version new 's|/\* WITHIN \*/|sink = 0;\n|; s/30002/33002/'
    assert_changes "grew twins 30000 33000 source"
}

@test "a loop that looks like its neighbour is not taken for it" {
    version old '' -O0
    version new "$MOVE; s/choice = 0/choice = 1/" -O0
    assert_changes "came either 0 5000 null, went either 4000 0 null"
}

@test "a loop is recognised when it is indented anew, or no longer inlined" {
    version old ''
    version new 's/^    while/  while/; s/inline __attribute__((always_inline))/ALONE/; s/6002/7002/'
    assert_changes "grew helper 6000 7000 source"
}

@test "without lines, or without names, unchanged machine code is still matched, with a warning" {
    version old '' -g0
    version new "$MOVE; $LONGER" -g0
    assert_changes "grew steady 10000 11000 code"
    version old '' -s
    version new "$MOVE; $LONGER" -s
    assert_changes "grew null 10000 11000 code"
    assert_contains "$(hotloop diff old.hlt new.hlt 2>&1 >/dev/null)" "compared by machine code"
}

@test "after a rebuild in place, --binary brings the old source lines back" {
    version new ''
    mv new.hlt old.hlt
    cp new kept
    version new "$MOVE; $LONGER"
    assert_changes "grew steady 10000 11000 code"
    assert_contains "$(hotloop diff old.hlt new.hlt 2>&1 >/dev/null)" "changed since it was recorded"
    assert_changes "grew steady 10000 11000 source" --binary kept
    assert_equal "$(hotloop diff old.hlt new.hlt --binary kept 2>&1 >/dev/null)" ""
}

# Lazy binding would start paths in gzip that run on into libc, and there depend on the stack's place.
@test "one build is matched by address wherever it is loaded, and every path is in one pair" {
    export LD_BIND_NOW=1
    hotloop record -o old.hlt -- gzip -c "$PROGRAMS/trips.c" >/dev/null
    LD_PRELOAD=libm.so.6 hotloop record -o new.hlt -- gzip -c "$PROGRAMS/trips.c" >/dev/null
    assert_json '[.changes.came, .changes.went, .changes.same > 100]' '[0,0,true]' \
        diff old.hlt new.hlt --module gzip
    assert_json '[.paths[] | select(.id != .id_before).matched_by // empty] | unique' '["address"]' \
        diff old.hlt new.hlt --top 0
    assert_json '[.paths[].difference] | add' \
        $(($(hotloop profile new.hlt --json | jq .path_instructions) - $(hotloop profile old.hlt --json | jq .path_instructions))) \
        diff old.hlt new.hlt --top 0
}

@test "--fail-over fails on a path that grew by more, unless it is small" {
    loop_trace old.hlt 256:1000 512:9000 768:10
    loop_trace new.hlt 256:1050 512:8000 768:20
    run -0 hotloop diff old.hlt new.hlt --fail-over 5%
    assert_refuses 1 "1 path grew by more than 4.9%" diff old.hlt new.hlt --fail-over 4.9% --top 1
    assert_contains "$output" "grew !"
    assert_refuses 1 "1 path grew by more than 5%" diff old.hlt new.hlt --fail-over 5% --min-share 0
    run -0 hotloop diff old.hlt old.hlt --fail-over 0
    assert_refuses 2 "not a percentage" diff old.hlt new.hlt --fail-over 5
}

@test "--fail-over fails on a new path, on growth outside paths, and on an incomplete trace" {
    loop_trace old.hlt 256:1000
    loop_trace new.hlt 256:900 512:100
    assert_refuses 1 "1 path grew" diff old.hlt new.hlt --fail-over 50%
    { hotloop dump old.hlt && echo "1 0x9000 ret 0x9100 1000"; } | import_text new.hlt
    assert_refuses 1 "the total grew by more than 5%" diff old.hlt new.hlt --fail-over 5%
    run -139 hotloop record -o crash.hlt -- sh -c 'kill -SEGV $$'
    assert_json '[.complete, .before.complete, .after.complete]' '[false,true,false]' diff old.hlt crash.hlt
    run -1 hotloop diff crash.hlt crash.hlt --fail-over 5%
    assert_contains "$output" "cannot pass an incomplete trace"
}

@test "either trace can be empty or missing" {
    loop_trace old.hlt 256:10
    import_text empty.hlt <<<'# thread pc kind next insns'
    assert_json '[.paths[].change, .total.growth]' '["came",null]' diff empty.hlt old.hlt
    assert_refuses 1 "none.hlt: cannot open" diff old.hlt none.hlt
    assert_refuses 1 "none.hlt: cannot open" diff none.hlt old.hlt
    assert_refuses 2 "usage: hotloop diff" diff old.hlt
}

@test "--fail-over does not pass a filter that matches nothing" {
    loop_trace a.hlt 0x100:10
    hotloop diff a.hlt a.hlt --function misspelt
    hotloop diff a.hlt a.hlt --fail-over 5%
    for filter in --function --module; do
        run -1 hotloop diff a.hlt a.hlt $filter misspelt --fail-over 5%
        assert_contains "$output" "no path passes the filter"
    done
}
