#!/usr/bin/env bats
# A run is all its processes. In a.hlt the shell (0) becomes workers (1), which forks 2 and 3.
# Slow suite: about 10 s.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; jq and sh have variables too

load ../../support/helpers
load programs

# Of N trips, the first and the last are no whole path: one has no back edge before it, one none after.
WORK='.paths[] | select(.function == "work")'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O1 -g "$PROGRAMS/workers.c" -o workers
    printf '#!/bin/sh\nexec ./workers "$@"\n' >run.sh
    chmod +x run.sh
    hotloop record -o a.hlt -- ./run.sh 100000 300000
    hotloop record -o b.hlt -- env ./run.sh 3000000 1000000
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/* .
    sanitize_if_full
}

# sum_alone FILTER COMMAND: adds up what the command says of each process of a.hlt.
sum_alone() {
    local n
    for n in 0 1 2 3; do
        hotloop "$2" a.hlt --process "$n" --json
    done | jq -s "map($1) | add"
}

@test "info lists the processes, and adds them up" {
    assert_json '[.processes[] | "\(.process) \(.program) \(.trace)"] | join(", ")' \
        "0 sh a.hlt, 1 workers a.1.hlt, 2 workers a.2.hlt, 3 workers a.3.hlt" info a.hlt
    assert_json '[.complete, .ending, .threads, .command[0]]' \
        '[true,"the program exited with status 0",4,"/bin/sh"]' info a.hlt
    assert_json '[.instructions, .kinds.call, .bytes]' \
        "[$(sum_alone .instructions info),$(sum_alone .kinds.call info),$(cat a*.hlt | wc -c)]" \
        info a.hlt
    assert_json '[.trace, .other_processes]' '["a.2.hlt",3]' info a.hlt --process 2
    assert_json '[.processes[].process, .complete]' '["1",true]' info a.1.hlt
}

@test "info says which process started which, and sums them by descent and by program" {
    local below
    assert_json '[.processes[] | "\(.started_by) \(.parent)"] | join(", ")' \
        "null null, exec 0, fork 1, fork 1" info a.hlt
    below=$(hotloop info a.hlt --process workers --json | jq .instructions)
    assert_json '[.processes[0].inclusive_share, .processes[1].inclusive_instructions]' \
        "[1,$below]" info a.hlt
    assert_json '[.programs[] | .program, .processes, .busiest] + [.programs[0].instructions]' \
        "[\"workers\",3,\"3\",\"sh\",1,\"0\",$below]" info a.hlt
    assert_json '.processes[0] | [.parent, .inclusive_share]' '[null,1]' info a.hlt --process sh
    assert_json '.processes[0].parent' 1 info a.hlt --process 2

    # The shell has become another program by the time that its child does.
    hotloop record -o c.hlt -- sh -c '/bin/true & exec ./workers'
    assert_json '.processes as $all | $all[] | select(.program == "true") |
        [.started_by, ($all[.parent | tonumber] | .started_by, .parent)]' '["exec","fork","0"]' info c.hlt
}

@test "a path that two workers ran is one row, with its share of the whole run" {
    local executions
    executions=$(sum_alone .path_executions profile)
    assert_json "[$WORK | .program, .count]" '["workers",399996]' profile a.hlt
    assert_json "[.path_executions, (.paths[0].share * $executions | round), .instructions]" \
        "[$executions,399996,$(sum_alone .instructions info)]" profile a.hlt
    assert_json '[([.paths[].program] | unique), ([.paths[].share] | add * 1e6 | round),
        ([.paths[].count] | . == (sort | reverse))]' '[["sh","workers"],1000000,true]' \
        profile a.hlt --top 0
    assert_json '.paths | length' 3 profile a.hlt --top 3
    assert_json '[.paths[].program] | unique' '["sh"]' profile a.hlt --process sh
    assert_json "$WORK | .count" 99998 profile a.2.hlt
    run -0 hotloop profile a.hlt --top 1
    assert_equal "${lines[0]}" "From 4 processes of a.hlt: workers (3), sh."
    assert_contains "${lines[3]}" "workers"
    assert_contains "$(hotloop profile a.hlt --top 1 --csv)" ",true,false,workers"
}

@test "a loop and a function that two workers ran have the figures of both" {
    local total
    total=$(sum_alone .instructions info)
    assert_json ".loops[0] | [.program, .entries, .trips, .min_trips, .max_trips,
        (.share * $total | round) == .instructions]" \
        '["workers",2,400000,100000,300000,true]' loops a.hlt
    assert_json "[.functions[] | select(.function == \"work\") | .program, .calls,
        (.share * $total | round) == .inclusive]" '["workers",2,true]' calltree a.hlt --flat
    assert_json '[([.nodes[].exclusive] | add), ([.nodes[].node] | length == (unique | length)),
        [.nodes[] | select(.parent == null) | .program]]' "[$total,true,[\"workers\",\"sh\"]]" \
        calltree a.hlt --min-share 0
}

@test "diff pairs programs whatever their numbers, and fails a regression behind a wrapper" {
    assert_json "[$WORK | .program, .before, .after]" '["workers",399996,3999996]' \
        diff a.hlt b.hlt --by count
    assert_json '[.paths[] | select(.program == "env") | .change] | unique' '["came"]' \
        diff a.hlt b.hlt --top 0
    run -1 hotloop diff a.hlt b.hlt --fail-over 5%
    assert_contains "$output" "and the total grew by more than 5%"
    hotloop diff a.hlt a.hlt --fail-over 0%

    cp workers renamed
    hotloop record -o c.hlt -- sh -c './renamed 400002 | cat'
    assert_json "[$WORK | .program, .before, .after]" '["renamed",399996,400000]' \
        diff a.hlt c.hlt --by count --top 0
}

@test "diff takes another process on each side" {
    local sides='[.before.trace, .after.trace]'
    assert_json "$sides + [$WORK | .before, .after]" '["a.2.hlt","a.3.hlt",99998,299998]' \
        diff a.hlt a.hlt --before-process 2 --after-process 3 --by count
    assert_json "$sides" '["a.hlt","a.2.hlt"]' diff a.hlt a.hlt --process 2 --before-process sh
    assert_json '[.before, .after | .processes | length]' '[4,1]' diff a.hlt a.hlt --after-process 0
    assert_json '.loops[0] | [.taken_before, .taken_difference, (.taken_growth * 99999 | round)]' \
        '[99999,200000,200000]' diff a.2.hlt a.3.hlt
}

@test "what needs one address space takes the busiest process, and says so" {
    run -0 --separate-stderr hotloop detect a.hlt --json
    assert_equal "$(jq -c '[.trace, .other_processes]' <<<"$output")" '["a.3.hlt",3]'
    assert_contains "$stderr" "the one that did most work: process 3 (workers)"
    assert_json .trace a.2.hlt explain a.hlt --process 2
    assert_equal "$(hotloop dump a.hlt --count 1k)" "$(hotloop dump a.3.hlt --count 1k)"
    assert_contains "$(hotloop export a.hlt --format callgrind)" " work"
    hotloop sweep a.hlt a.3.hlt --db all.db
    assert_json '[.rows[].trace]' '["a.3.hlt"]' query all.db 'SELECT trace FROM results'
    hotloop sweep a.hlt --process sh --db sh.db
    assert_json '[.rows[].trace]' '["a.hlt"]' query sh.db 'SELECT trace FROM results'
    assert_refuses 2 "no process with the number or program '7'" detect a.hlt --process 7
}

@test "a window is of one process: the busiest that enters its function" {
    assert_json '[.trace, .instructions <= 1000]' '["a.3.hlt",true]' info a.hlt --count 1k
    assert_json .trace a.1.hlt profile a.hlt --start-at main
    assert_json "$WORK | .count" 99998 profile a.hlt --process 2 --start-at work
}

@test "show finds the paths and loops of every program" {
    local id
    id=$(hotloop profile a.hlt --json | jq -r "$WORK | .id")
    assert_json '[.program, .path.count]' '["workers",399996]' show a.hlt "$id"
    id=$(hotloop profile a.hlt --top 0 --json |
        jq -r 'first(.paths[] | select(.program == "sh" and (.module | test("/[a-z]*sh$"))).id)')
    assert_json .program sh show a.hlt "$id"
    assert_json .loop.trips 400000 show a.hlt "$(hotloop loops a.hlt --json | jq -r '.loops[0].where')"
}

@test "diagnose judges each program once, by its share of the whole run" {
    local expected
    expected=$(hotloop loops a.hlt --json | jq -c '.loops[0] | [.program, .share]')
    assert_json '[.findings[] | select(.function == "work") | .program, .share]' "$expected" \
        diagnose a.1.hlt a.2.hlt a.3.hlt a.hlt --no-detector
    assert_json '[.findings[] | select(.program == "sh")]' '[]' diagnose a.hlt --no-detector
    hotloop diagnose a.hlt --db facts.db
    assert_json '[.rows[].subject | sub(".*/"; "")]' '["a.3.hlt"]' query facts.db 'SELECT subject FROM audits'
}

@test "--process chooses among the processes of an event file too" {
    hotloop threads -o a.hle -- ./run.sh 1000 1000
    assert_json '[.threads[].process] | unique | length' 1 waits a.hle --process 2
    assert_refuses 2 "no process with the number or program 'nobody'" waits a.hle --process nobody
}

@test "a run that lacks a process is incomplete" {
    local command
    rm a.3.hlt
    for command in info profile loops calltree detect; do
        assert_json '[.complete, .incomplete_because]' '[false,"a.3.hlt (./workers) is missing"]' \
            "$command" a.hlt
    done
    assert_json .complete false diagnose a.hlt --no-detector
    assert_json .complete true profile a.hlt --process 2
    run -1 hotloop diff b.hlt a.hlt --fail-over 5%
    assert_contains "$output" "cannot pass an incomplete trace"
    assert_refuses 1 "a.hlt lacks a.3.hlt (./workers)" sweep a.hlt --db a.db
}

@test "a worker's crash makes the run incomplete, and a broken pipe does not" {
    ulimit -c 0
    hotloop record -o crash.hlt -- ./workers -1
    assert_json .incomplete_because "crash.1.hlt (workers): the program was killed by SIGABRT" \
        profile crash.hlt
    hotloop record -o pipe.hlt -- sh -c 'env --default-signal=PIPE yes | true'
    assert_json '[.complete, (.processes[] | select(.program == "yes").ending)]' \
        '[true,"the program was killed by SIGPIPE"]' info pipe.hlt
}

@test "a stored trace that lists no members is read alone, with a note if it has neighbours" {
    cp "$ROOT/tests/traces/format/stored/nest-1.hlt" old.hlt
    run -0 --separate-stderr hotloop info old.hlt --json
    local alone=$output
    assert_equal "$stderr" ""
    cp old.hlt old.1.hlt
    run -0 --separate-stderr hotloop info old.hlt --json
    assert_equal "$output" "$alone"
    assert_contains "$stderr" "is read alone; old.1.hlt may be one of them"
}

@test "--fail-over does not pass a stored trace whose other processes it has not seen" {
    cp "$ROOT/tests/traces/format/stored/nest-1.hlt" old.hlt
    cp old.hlt alone.hlt
    cp old.hlt old.1.hlt
    run -1 hotloop diff old.hlt alone.hlt --fail-over 5%
    assert_contains "$output" "cannot pass old.hlt, whose other processes were not compared; record it again"
    run -1 hotloop diff alone.hlt old.hlt --fail-over 5%
    hotloop diff old.hlt alone.hlt --fail-over 5% --process 0
    hotloop diff old.1.hlt alone.hlt --fail-over 5%
}
