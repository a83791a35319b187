#!/usr/bin/env bats
# Stored studies and results: what opens, and what a later build takes as done.
# Slow suite: about 6 s.

load ../../support/helpers
load studies

@test "a study file of 0.1 makes the same grid" {
    cp "$BATS_TEST_DIRNAME/saved-0.1.ini" .
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    hotloop sweep --study saved-0.1.ini --db r.db
    assert_sql r.db 'SELECT variant, count(*), max(entries) FROM results GROUP BY 1' \
        "LRU, fully associative|3|32 ours|$((3 * 2 * 2))|32"
    assert_sql r.db 'SELECT DISTINCT status, skip, count, top_k, warmup, interval, stack_depth FROM results' \
        'done|2|1000|4|10|40|8'
}

# Sweeps the points that saved-1.db has done: once more into a copy, old.db, and into new.db.
sweep_the_saved_points() {
    cp "$BATS_TEST_DIRNAME/saved-1.db" old.db
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    local config setup
    read -ra setup < <(sqlite3 old.db "SELECT DISTINCT '--' || replace(replace(setup, '_', '-'), ',', ' --') FROM results")
    for config in $(sqlite3 old.db 'SELECT config FROM results'); do
        for db in old.db new.db; do
            assert_json .ran 1 sweep example.hlt --set "$config" "${setup[@]}" --db $db
        done
    done
}

@test "points of 0.1.0 are neither taken as done nor combined with new ones" {
    sweep_the_saved_points
    hotloop merge new.db "$BATS_TEST_DIRNAME/saved-1.db" --db merged.db
    for db in old.db merged.db; do
        # The two releases spell a design differently, since keys have been added.
        assert_sql $db 'SELECT count(DISTINCT entries), count(DISTINCT setup), count(DISTINCT trace_hash),
                        count(*) FROM results' '2|1|1|4'
        assert_sql $db "SELECT version = '0.1.0', count(overlap), max(seeds), max(traces) FROM means
                        GROUP BY version" '1|2|1|1 0|2|1|1'
        run -2 hotloop pareto $db
        assert_contains "$output" version
        assert_json '[.front[].entries]' '[2,8]' pareto $db --score ceiling --where "version = '0.1.0'"
    done
}

@test "a sweep is diagnosed by this version's points, where it has both" {
    sweep_the_saved_points
    printf '%s\n' 'severity = hint' 'title = {n}' 'evidence = Counted.' 'advice = None.' \
        'query = SELECT count(*) AS n, NULL AS share FROM audits' >count.ini
    for db in old.db "$BATS_TEST_DIRNAME/saved-1.db"; do
        assert_json '[.findings[] | select(.rule == "count").values.n]' '[1]' diagnose "$db" --rules count.ini
    done
}

@test "audits of another version are not kept beside new facts, nor merged into them" {
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    hotloop diagnose example.hlt --set entries=8 --db old.db
    sqlite3 old.db "UPDATE profiles SET version = '0.1.0'"
    hotloop diagnose example.hlt --set entries=16 --db new.db
    hotloop merge old.db --db new.db
    hotloop diagnose example.hlt --set entries=16 --db old.db
    for db in old.db new.db; do assert_sql $db 'SELECT entries FROM audits' 16; done
}

@test "the version of results changes with the model's and the profile's sources, and not the RTL's" {
    cp -r "$ROOT"/{Makefile,common,traces,models,rtl,sim,tests,scripts,packaging} .
    for file in rtl/hl_stack.sv sim/cli/main.c models/detector/former.c models/frames/call_stack.h; do
        echo >>$file
        env -u MAKEFLAGS make -s -W $file build/results_version.c
        cksum <build/results_version.c
    done >sums
    assert_equal "$(uniq -c sums | awk '{ print $1 }' | xargs)" '2 1 1'
}

@test "an edit of the RTL replaces its points, and leaves the model's" {
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    mkdir -p lib/hotloop
    cp "$HOTLOOP" .
    cp -r "$BUILD"/lib/hotloop/{rtl,cosim} lib/hotloop
    ran() { ./hotloop sweep example.hlt --engine model,rtl --db r.db --json | jq .ran; }
    assert_equal "$(ran) $(ran)" '2 0'
    echo '// edited' >>lib/hotloop/rtl/hl_stack.sv
    assert_equal "$(ran) $(ran)" '1 0'
    assert_sql r.db 'SELECT engine, replaced FROM results ORDER BY 1, point' 'model|0 rtl|1 rtl|0'
    assert_sql r.db 'SELECT engine FROM means ORDER BY 1' 'model rtl'
}

@test "two study files of one name keep their own variants, and one that moves keeps its own" {
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    sweep_with() { # FOLDER VARIANT ENTRIES
        mkdir -p "$1"
        printf '[variant %s]\nentries = %s\n' "$2" "$3" >"$1/study.ini"
        hotloop sweep example.hlt --study "$1/study.ini" --db r.db
    }
    labels='SELECT entries, variant FROM results ORDER BY 1'
    sweep_with a ours 8
    sweep_with b theirs 16
    sweep_with c ours 32
    assert_sql r.db "$labels" '8|ours 16|theirs 32|ours'
    sweep_with ./b/../c renamed 32
    assert_sql r.db "$labels" '8|ours 16|theirs 32|renamed'
    mv a moved
    rm -r b
    sweep_with moved ours 64
    assert_sql r.db "$labels" '8| 16|theirs 32|renamed 64|ours'
    sqlite3 r.db "UPDATE variants SET study = 'study.ini' WHERE name = 'ours'" # as 0.1.0 kept it
    sweep_with moved ours 8
    assert_sql r.db "$labels" '8|ours 16|theirs 32|renamed 64|'
}
