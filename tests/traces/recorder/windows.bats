#!/usr/bin/env bats
# Recording and reading part of a run.

load ../../support/helpers
load programs

# The C library's start-up depends on the environment, and these runs must be alike.
record_phases() {
    env -i PATH="$(dirname "$(command -v valgrind)")" "$HOTLOOP" record "$@" -- ./phases
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build phases.c -static
    record_phases -o whole.hlt
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

loops_in() {
    hotloop profile "$@" --top 0 --json |
        jq -r '[.paths[] | select(.file // "" | endswith("phases.c")) | "\(.function)=\(.count)"] | sort | join(" ")'
}

# The lines of the whole dump that retire within instructions ($1, $2].
cut_by_awk() {
    hotloop dump whole.hlt | awk -v from="$1" -v to="$2" '/^#/ || ((n += $5) > from && n <= to)'
}

@test "--skip and --count record what reading the same window gives" {
    record_phases -o part.hlt --skip 0.5M --count 1M
    cut_by_awk 500000 1500000 >expected.txt
    hotloop dump part.hlt | cmp - expected.txt
    hotloop dump whole.hlt --skip 500k --count 1000000 | cmp - expected.txt
    assert_json .complete true info part.hlt
}

@test "a window in branches is those lines of the dump" {
    hotloop dump whole.hlt --skip-branches 123456 --count-branches 1k | tail -n +2 >window.txt
    hotloop dump whole.hlt | sed -n '123458,124457p' | cmp - window.txt
}

@test "--start-at begins with the function, when recording and when reading" {
    record_phases -o part.hlt --start-at third
    assert_equal "$(loops_in part.hlt)" "fourth=400000 third=300000"
    cmp <(hotloop dump part.hlt) <(hotloop dump whole.hlt --start-at third)
}

@test "--stop-at ends where --start-at begins, when recording and when reading" {
    record_phases -o part.hlt --stop-at third
    cmp <(hotloop dump part.hlt) <(hotloop dump whole.hlt --stop-at third)
    cmp <(hotloop dump part.hlt; hotloop dump whole.hlt --start-at third | tail -n +2) <(hotloop dump whole.hlt)
    assert_json .complete true info part.hlt
    record_phases -o part.hlt --start-at third --stop-at fourth
    assert_equal "$(loops_in part.hlt)" third=300000
    record_phases -o killed.hlt --start-at third --stop-at fourth --then-kill
    cmp <(hotloop dump killed.hlt) <(hotloop dump part.hlt)
    assert_equal "$(loops_in whole.hlt --start-at third --stop-at fourth)" third=300000
    assert_equal "$(loops_in whole.hlt --start-at third --skip 3000 --count 3000 --stop-at fourth)" third=999
    assert_equal "$(loops_in whole.hlt --start-at third --count 1G --stop-at fourth)" third=300000
}

@test "--stop-at says when its function does not come" {
    assert_refuses 1 "never entered after the window's start" profile whole.hlt --start-at fourth --stop-at third
    assert_refuses 1 "did you mean 'third'" profile whole.hlt --stop-at thirb
    assert_contains "$(record_phases -o part.hlt --start-at fourth --stop-at third 2>&1)" "did not stop there"
}

@test "a sweep and a diagnosis keep to --stop-at" {
    full_only
    local window=(--start-at third --stop-at fourth)
    hotloop sweep whole.hlt "${window[@]}" --vary entries=16 --db stop.db
    assert_equal "$(sqlite3 stop.db 'SELECT start_at, stop_at, cycles FROM results')" \
        "third|fourth|$(hotloop detect whole.hlt "${window[@]}" --set entries=16 --json | jq .model.cycles)"
    assert_json '[.findings[].function // empty] | unique' '["third"]' diagnose whole.hlt "${window[@]}" --no-detector
}

# The first branch of `third` retires its 4th instruction, and each pass has 3. The window holds the
# branches of passes 1,000 to 1,999, of which the first ends no path.
@test "--skip and --count go on from --start-at" {
    hotloop record -o part.hlt --start-at third --skip 3000 --count 3000 -- ./phases
    assert_equal "$(loops_in part.hlt)" third=999
    assert_equal "$(loops_in whole.hlt --start-at third --skip 3000 --count 3000)" third=999
}

@test "--start-at finds a function in a library, behind a wrapper" {
    hotloop record -o wrapped.hlt --start-at setlocale -- sh -c 'exec sort /dev/null'
    assert_json '.command[0]' sort info wrapped.hlt
    [[ ! -e wrapped.1.hlt ]]
}

@test "a first HOTLOOP_START leaves out what came before" {
    hotloop record -o part.hlt -- ./phases -SP-
    assert_equal "$(loops_in part.hlt)" second=200000
    assert_json '[.complete, .branches < 200020]' '[true,true]' info part.hlt
}

@test "marks can pause and resume, and the gap survives dump and import" {
    hotloop record -o part.hlt -- ./phases -PSP
    assert_equal "$(loops_in part.hlt)" "first=100000 third=300000"
    hotloop dump part.hlt | import_text again.hlt
    assert_json .gaps 1 info again.hlt
}

@test "marks do nothing outside the recorder" {
    ./phases SPSP
}

@test "a window past the end is an error, and the old file stays" {
    echo old >kept.hlt
    assert_refuses 125 "past the end" record -o kept.hlt --skip 1G -- ./phases
    assert_refuses 125 "no function named 'fifth'" record -o kept.hlt --start-at fifth -- ./phases
    assert_refuses 125 "never entered 'never'" record -o kept.hlt --start-at never -- ./phases
    assert_equal "$(cat kept.hlt)" old
    for command in info dump profile detect loops calltree; do
        assert_refuses 1 "past the end" "$command" whole.hlt --skip 1G
        assert_refuses 1 "no thread 2" "$command" whole.hlt --thread 2
        assert_refuses 1 "'never' is never entered" "$command" whole.hlt --start-at never
    done
}
