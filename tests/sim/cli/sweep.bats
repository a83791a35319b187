#!/usr/bin/env bats
# hotloop sweep on one machine: grids, study files, and running again.
# Slow suite: about 6 s.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and runs each test by itself

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
}

setup() {
    copy_study_inputs
}

teardown() {
    rm -f hold
}

@test "each row, and each of its intervals, equals what detect gives" {
    scoring=(--skip 500 --count 15k --top-k 4 --warmup 1000 --interval 6000)
    hotloop sweep a.hlt b.hlt "${scoring[@]}" --db r.db --set counter_bits=6,queue_depth=1 \
        --vary entries=8,32 --vary policy=admit,lfu --vary address_bits=9,24 --json >sweep.json
    assert_equal "$(jq -c '[.points, .ran, .done]' sweep.json)" '[16,16,16]'
    hotloop query r.db 'SELECT * FROM interval_results ORDER BY start' --json >intervals.json
    while read -r trace config; do
        hotloop detect "$trace" "${scoring[@]}" --set "$config" --json |
            jq -c --arg trace "$trace" --arg text "$config" '{$trace, $text} + .'
    done < <(jq -r '.results[] | "\(.trace) \(.config)"' sweep.json) >detect.json
    jq -se --slurpfile sweep sweep.json --slurpfile intervals intervals.json '
        def numeric: map_values(if . == true then 1 elif . == false then 0 else . end);
        def within($row): numeric | to_entries | all(.key as $k | ($row | has($k)) and $row[$k] == .value);
        length == 16 and (map(.model.overlap) | unique | length > 8) and all(. as $d
            | ($sweep[0].results[] | select(.trace == $d.trace and .config == $d.text) | numeric) as $row
            | [$intervals[0].rows[] | select(.point == $row.point)] as $parts
            | (.config + {storage_bits, complete} + (.model | del(.entries, .loops, .scale, .intervals)) | within($row))
              and ($parts | length == 3)
              and ([.model.intervals, $parts] | transpose | all(.[1] as $part | .[0] | within($part))))
    ' detect.json
}

@test "a dry run shows the points, the impossible ones too, and changes nothing" {
    run --separate-stderr -0 hotloop sweep a.hlt b.hlt --vary entries=12,16 --vary ways=3,4 \
        --dry-run --db r.db
    assert_equal "$(awk '{ print $1, $2, $4, $5 }' <<<"$output" | paste -sd,)" \
        "entries ways done to_run,12 3 0 2,12 4 0 0,16 3 0 0,16 4 0 2"
    assert_contains "$output" "entries=16 is not ways=3 times a power of two"
    assert_contains "$stderr" "would run 4 points"
    [[ ! -e r.db ]]

    hotloop sweep a.hlt --set entries=16 --db r.db
    cp r.db before.db
    assert_json '[.done, .to_run, .ran]' '[1,3,0]' sweep a.hlt b.hlt --vary entries=16,32 --dry-run --db r.db
    cmp r.db before.db
}

@test "impossible points are named with their reasons, and the rest run" {
    run --separate-stderr -0 hotloop sweep a.hlt --vary entries=12,16 --db r.db
    assert_contains "$stderr" "impossible (1 point): entries=12 is not ways=4 times a power of two"
    assert_sql r.db 'SELECT entries, status FROM all_points ORDER BY 1' '12|impossible 16|done'
    assert_sql r.db 'SELECT entries FROM results' 16
    run -2 hotloop sweep a.hlt --set entries=12 --db r.db
    assert_contains "$output" "no point of the grid is possible"
}

@test "the RTL and a user's detector are swept beside the model" {
    cc -shared -fPIC -I"$BUILD/include" "$ROOT/docs/examples/majority.c" -o mine.so
    run -0 hotloop sweep a.hlt --vary engine=model,rtl --model mine.so --vary policy=admit,lru --db r.db
    assert_sql r.db "SELECT engine, status FROM all_points WHERE policy = 'lru' ORDER BY 1" \
        'majority|done model|done rtl|impossible'
    assert_sql r.db "SELECT count(*), count(DISTINCT overlap) FROM results
                     WHERE policy = 'admit' AND engine != 'majority'" '2|1'
    assert_json '.ran' 0 sweep a.hlt --model mine.so --db r.db
    cc -O1 -shared -fPIC -I"$BUILD/include" "$ROOT/docs/examples/majority.c" -o mine.so
    assert_json '.ran' 1 sweep a.hlt --model mine.so --db r.db
    assert_sql r.db "SELECT replaced FROM results WHERE engine = 'majority' ORDER BY point" '1 1 0'
    assert_sql r.db "SELECT count(*) FROM means WHERE engine = 'majority'" 1
}

@test "a second run does exactly the work that is missing" {
    assert_json .ran 4 sweep a.hlt b.hlt --vary entries=8,32 --db r.db
    assert_json .ran 0 sweep b.hlt a.hlt --vary entries=32,8,8 --db r.db
    assert_json .ran 2 sweep a.hlt b.hlt --vary entries=8,16,32 --db r.db
    mv a.hlt "new name.hlt"
    assert_json .ran 0 sweep "new name.hlt" b.hlt --vary entries=8,16,32 --db r.db
    assert_json .ran 1 sweep b.hlt --set entries=8 --count 1000 --db r.db
    assert_json .ran 1 sweep b.hlt --set entries=8 --top-k 3 --db r.db
    assert_json .ran 0 sweep b.hlt --set entries=8 --top-k 16 --skip 0 --db r.db
    sqlite3 r.db "UPDATE designs SET version = '0.0.1' WHERE entries = 8"
    assert_json .ran 1 sweep b.hlt --vary entries=8,16 --db r.db
}

@test "a trace that is replaced under its name is run again, and its old rows leave the means" {
    hotloop sweep a.hlt b.hlt --set entries=8 --db r.db
    skewed_trace a.hlt 0x100000 20
    assert_json .ran 1 sweep a.hlt b.hlt --set entries=8 --db r.db
    assert_sql r.db 'SELECT trace, replaced FROM results ORDER BY point' 'a.hlt|1 b.hlt|0 a.hlt|0'
    assert_sql r.db 'SELECT traces, overlap = (SELECT avg(overlap) FROM results WHERE point > 1)
                     FROM means' '2|1'
}

@test "a copy of a trace counts once" {
    cp a.hlt copy.hlt
    run -0 hotloop sweep a.hlt copy.hlt --db r.db
    assert_contains "$output" "copy.hlt is the same trace as"
    assert_sql r.db 'SELECT trace FROM results' a.hlt
}

@test "a failed point stays visible, empties its mean, and is tried again" {
    grid=(a.hlt --model faulty.so --vary "seed=12,13" --db r.db)
    run -1 hotloop sweep "${grid[@]}"
    assert_contains "$output" "failed on a.hlt (1 point)"
    assert_sql r.db 'SELECT seed, status, reason NOTNULL FROM results ORDER BY 1' '12|done|0 13|failed|1'
    assert_sql r.db 'SELECT seeds, failed, ceiling ISNULL FROM means' '2|1|1'
    MENDED=. assert_json '[.ran, .done]' '[1,2]' sweep "${grid[@]}"
    assert_sql r.db 'SELECT seeds, failed, ceiling ISNULL FROM means' '2|0|0'
}

@test "a trace that is too short for the window fails its own points only" {
    import_text short.hlt <"$ROOT/tests/support/example.txt"
    run -1 hotloop sweep short.hlt a.hlt --skip 1000 --db r.db
    assert_contains "$output" "the window starts past the end"
    assert_sql r.db 'SELECT trace, status FROM results ORDER BY 1' 'a.hlt|done short.hlt|failed'
}

@test "kill -9 loses no finished point, and --resume needs only the database" {
    grid=(a.hlt b.hlt --vary "engine=model,./faulty.so" --vary "entries=8,16" --interval 5000)
    touch hold
    HOLD=hold "$HOTLOOP" sweep "${grid[@]}" --db r.db 3>&- &
    wait_until test -e hold.reached
    kill -9 $!
    assert_sql r.db 'SELECT trace, status, count(*) FROM all_points GROUP BY 1, 2' \
        'a.hlt|done|4 b.hlt|missing|4'
    assert_sql r.db 'SELECT DISTINCT missing, overlap ISNULL FROM means' '1|1'
    (cd / && assert_json .ran 4 sweep --resume --db "$OLDPWD/r.db")
    hotloop sweep "${grid[@]}" --db whole.db
    assert_same_rows r.db whole.db
}

@test "rows that differ only in their window say so" {
    hotloop sweep a.hlt --count 2000 --db r.db
    hotloop sweep a.hlt --count 3000 --db r.db
    run -0 hotloop sweep --resume --db r.db
    assert_contains "$output" "count=2000"
    assert_contains "$output" "count=3000"
}

@test "a trace or a detector that changed after the plan is not run in its place" {
    hotloop sweep a.hlt b.hlt --vary engine=model,./faulty.so --shard 1/4 --db r.db
    skewed_trace b.hlt 0x200000 5
    echo >>faulty.so
    run -1 hotloop sweep --resume --db r.db
    assert_contains "$output" "b.hlt has changed since the sweep was planned"
    assert_contains "$output" "faulty.so has changed since the sweep was planned"
    assert_sql r.db "SELECT trace, engine FROM results WHERE status = 'done'" 'a.hlt|model'
}

@test "several commands can make and fill one database at once" {
    pids=()
    for shard in 1/3 2/3 3/3 1/1; do
        "$HOTLOOP" sweep a.hlt b.hlt --vary seed=1..20 --interval 5000 --shard $shard --db r.db 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    hotloop sweep a.hlt b.hlt --vary seed=1..20 --interval 5000 --db whole.db
    assert_same_rows r.db whole.db
}

@test "a grid of several passes has the rows of one" {
    hotloop sweep a.hlt --count 2000 --vary stack_depth=1..70 --vary seed=1,2 -j 1 --db r.db
    hotloop sweep a.hlt --count 2000 --vary stack_depth=1..70 --vary seed=1,2 -j 4 --db whole.db
    assert_sql r.db "SELECT count(*) FROM results WHERE status = 'done'" 140
    assert_same_rows r.db whole.db
}

@test "a table that never filled and a trace that is cut short are pointed out" {
    import_text e.hlt <"$ROOT/tests/support/example.txt"
    run -0 hotloop sweep e.hlt --vary entries=4,8 --db r.db
    assert_contains "$output" "e.hlt has too few paths (5) to fill a table of 8 entries or more"
    assert_sql r.db 'SELECT entries, never_filled, complete FROM results ORDER BY 1' '4|0|1 8|1|1'
    head -c -1 a.hlt >cut.hlt
    run -0 hotloop sweep cut.hlt --db cut.db
    assert_contains "$output" "cut.hlt is incomplete"
    assert_contains "$output" "From an incomplete trace."
    assert_sql cut.db 'SELECT complete FROM results UNION ALL SELECT complete FROM means' '0 0'
}

@test "a study's variants are grids of their own, and follow its file" {
    mkdir "it's [here]"
    mv a.hlt b.hlt "it's [here]"
    study="it's [here]/paper.ini"
    cat >"$study" <<'INI'
[study]
traces = *.hlt
count = 5k
[vary]
entries = 8..16:x2
[variant plain]
[variant O'Neil, "small"]
policy = lfu, admit
entries = 8
INI
    assert_json '[.points, .ran]' '[6,6]' sweep --study "$study" --db r.db
    assert_sql r.db 'SELECT variant, policy, entries, traces, count FROM means ORDER BY 1, 2, 3' \
        "O'Neil, \"small\"|admit|8|2|5000 O'Neil, \"small\"|lfu|8|2|5000 plain|admit|8|2|5000 plain|admit|16|2|5000"
    sed -i 's/^policy = .*/policy = admit/' "$study"
    assert_json .ran 0 sweep --study "$study" --db r.db
    assert_sql r.db 'SELECT policy FROM means WHERE variant ISNULL' lfu
    assert_json '[.results[] | [.entries, .count]] | unique' '[[4,7000]]' \
        sweep --study "$study" --set entries=4 --count 7k --dry-run
}

@test "traces on the command line replace a study's, even if those match nothing" {
    printf '[study]\ntraces = none*\n' >s.ini
    assert_refuses 1 "none*" sweep --study s.ini --db s.db
    hotloop sweep a.hlt --study s.ini --db s.db
    assert_sql s.db "SELECT trace FROM results" a.hlt
}

@test "the manual's study file is one" {
    mkdir traces
    mv a.hlt traces
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```ini/,/^```$/{/^```/!p}' "$ROOT/docs/sweeps.md" >paper.ini
    assert_json '[.points, .impossible]' "[$((6 * 3 * 2 + 6)),0]" sweep --study paper.ini --dry-run
}

@test "misuse is refused before any database is made" {
    refuses() { assert_refuses "$1" "$2" sweep "${@:3}" --db r.db && [[ ! -e r.db ]]; }
    refuses 2 "name some traces"
    refuses 2 "did you mean 'entries'?" a.hlt --vary entires=1,2
    refuses 2 "did you mean 'model'?" a.hlt --vary engine=modle
    refuses 2 "entries must be a whole number" a.hlt --vary entries=0,4
    refuses 2 "entries is given twice" a.hlt --set entries=8 --vary entries=4,8
    refuses 2 "--vary takes one key=values" a.hlt --vary entries=4,ways=2
    refuses 2 "expected I/N" a.hlt --shard 0/2
    refuses 2 "expected I/N" a.hlt --shard 3/2
    refuses 2 "go with --slurm" a.hlt --tasks 2
    refuses 2 "not in both" a.hlt --skip 1 --count-branches 1
    refuses 2 "--resume takes its traces" --resume --vary ways=1,2
    refuses 1 "r.db: cannot open" --resume
    refuses 1 "none.hlt: cannot open" a.hlt none.hlt
    refuses 1 "not a hotloop trace" faulty.so
    refuses 1 "none.so: No such file" a.hlt --model none.so
    assert_refuses 2 "with --db FILE" sweep a.hlt
    assert_refuses 1 "no/r.db: cannot open" sweep a.hlt --db no/r.db
}

@test "a grid past the limit is refused in little memory" {
    [[ $HOTLOOP == */san/* ]] || ulimit -v 200000
    assert_refuses 2 "the grid has 1000002 points; a sweep takes at most 1000000" \
        sweep a.hlt b.hlt --vary seed=0..500000 --dry-run
    assert_refuses 2 "seed has more than 1000000 values" sweep a.hlt --vary seed=0..4G --dry-run
    assert_refuses 2 "the grid has 1e+24 points" sweep a.hlt --dry-run \
        --vary seed=1..1M --vary entries=1..1M --vary stack_depth=1..1M --vary queue_depth=1..1M
}

@test "varying a key that another turns off gets a note" {
    run -0 hotloop sweep a.hlt --vary filter_bits=2,3 --vary gate_threshold=2..4 --db r.db
    assert_contains "$output" "filter_bits has no effect with filter_entries=0"
    assert_contains "$output" "gate_threshold has no effect with gate=none"
    assert_sql r.db 'SELECT count(*), count(DISTINCT overlap) FROM results' '6|1'
    run -0 hotloop sweep a.hlt --vary filter_bits=2,3 --vary filter_entries=0,8,16 --dry-run
    assert_contains "$output" "equal rows there (2 designs)"
    run -0 hotloop sweep a.hlt --vary filter_bits=2,3 --set filter_entries=8,gate_threshold=3 --dry-run
    [[ $output != *"no effect"* ]]
}

@test "in a study file, quotes hide a # and a comment may follow them" {
    mv b.hlt 'b #2.hlt'
    printf '%s\n' 'traces = a.hlt, "b #2.hlt" # both' '[vary]' 'entries = "8, 16"; small' >s.ini
    assert_json '[.results[] | .trace, .entries]' '["a.hlt",8,"a.hlt",16,"b #2.hlt",8,"b #2.hlt",16]' \
        sweep --study s.ini --db r.db
}
