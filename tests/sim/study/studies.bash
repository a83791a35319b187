# What the tests of sweep, merge, query, pareto and tune share.
# shellcheck shell=bash

# skewed_trace FILE BASE PATHS: 4,000 turns of loops from address BASE up, each with one `if`. Of
# the PATHS loops, the first are by far the hottest.
skewed_trace() {
    awk -v base="$(($2))" -v paths="$3" 'BEGIN {
        x = base % 1000 + paths
        for (i = 0; i < 4000; i++) {
            x = x * 16807 % 2147483647
            head = base + 64 * int(paths * (x / 2147483647) ^ 4)
            printf "1 0x%x icall 0x%x 1\n", base + 65536, head
            printf "1 0x%x taken 0x%x 1\n", head + 32, head
            printf "1 0x%x %s 0x%x 1\n", head + 8, x % 3 ? "taken" : "not-taken", head + 16
            printf "1 0x%x taken 0x%x 1\n", head + 32, head
            printf "1 0x%x ret 0x%x 1\n", head + 40, base + 65540
        }
    }' | import_text "$1"
}

# Each test starts with a.hlt, b.hlt and faulty.so, which hangs on b.hlt only.
make_study_inputs() {
    cd "$BATS_FILE_TMPDIR" || return
    skewed_trace a.hlt 0x100000 60
    skewed_trace b.hlt 0x200000 90
    cc -shared -fPIC -I"$ROOT" "$ROOT/tests/sim/study/faulty_model.c" -o faulty.so
}

copy_study_inputs() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/{a.hlt,b.hlt,faulty.so} .
}

# assert_sql DATABASE SQL EXPECTED: asks the sqlite3 shell, which ends each row with a space.
assert_sql() {
    assert_equal "$(sqlite3 -init /dev/null -newline ' ' "$1" "$2" 2>&1)" "${3:+$3 }"
}

# All results, without what depends on the file that holds them.
all_rows() {
    local view
    for view in results interval_results; do
        hotloop query "$1" "SELECT * FROM $view ORDER BY trace, engine, config, variant" --json |
            jq -c '.rows[] | del(.point)' | sort
    done
}

# assert_same_rows DATABASE DATABASE
assert_same_rows() {
    [[ -n $(all_rows "$1") ]] && diff <(all_rows "$1") <(all_rows "$2")
}

# wait_until COMMAND...
wait_until() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

# assert_short_merge FILTER EXPECTED ARGS...: as assert_json, of a merge that lacks points.
# shellcheck disable=SC2154 # bats sets output
assert_short_merge() {
    run --separate-stderr -1 hotloop merge "${@:3}" --json
    assert_equal "$(jq -cr "$1" <<<"$output")" "$2"
}
