#!/usr/bin/env bats
# record --sync: thread events in the trace, and nothing of the library that sees them.
# Slow suite: about 10 s.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; inner shells expand their own variables

load ../../support/helpers
load programs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    build locking.c
}

own_paths() {
    hotloop profile "$1" --module locking --top 0 --json |
        jq -c '[.paths[] | select(.function != "[plt]") | [.id, .count, .instructions]] | sort'
}

acquisitions() {
    hotloop locks "$1" --json 2>/dev/null | jq -c '[.locks[] | [.name, .acquisitions]] | sort'
}

@test "the program's paths and counts are the same with and without --sync" {
    hotloop record -o plain.hlt ./locking
    hotloop record --sync -o sync.hlt ./locking
    assert_equal "$(own_paths sync.hlt)" "$(own_paths plain.hlt)"
    # Of a loop's 250 trips in each thread, the first and the last are no path.
    assert_equal "$(paths_in work sync.hlt)" $((4 * 248))
    assert_json '.paths' '[]' profile sync.hlt --module sync.so
    assert_json '[.complete, .threads]' "$(hotloop info plain.hlt --json | jq -c '[.complete, .threads]')" info sync.hlt
    assert_json '[.model.overlap > 0.5]' '[true]' detect sync.hlt
}

@test "a thread's function is called by the C library, with nothing of ours between" {
    hotloop record --sync -o t.hlt ./locking
    work=$(hotloop calltree t.hlt --thread 2 | grep -B1 ' work$')
    assert_contains "${work%$'\n'*}" "$(hotloop record -o plain.hlt ./locking && hotloop calltree plain.hlt --thread 2 |
        grep -B1 ' work$' | awk 'NR == 1 { print $NF }')"
}

@test "exactly 1,000 acquisitions are 1,000, with the paths inside them and no others" {
    hotloop record --sync -o t.hlt ./locking
    line=$(grep -n 'the acquisition' "$PROGRAMS/locking.c" | cut -d: -f1)
    assert_json '.critical_sections[] | [.name, .line, .acquisitions, (.paths[0] | .function, .count)]' \
        "[\"outer\",$line,1000,\"guarded\",$((1000 * 8))]" locks t.hlt
    assert_json '[.critical_sections[].paths[].function | select(. == "work" or . == "unguarded")]' '[]' locks t.hlt
    assert_json '.critical_sections[0] | [.acquisitions, .paths[0].count]' '[250,2000]' locks t.hlt --thread 3
    assert_json '.locks[0] | [.threads, .wait_seconds]' '[4,null]' locks t.hlt
    assert_json '.heap.sites | map(select(.function == "work") | [.allocations, .bytes])' '[[1000,24000]]' heap t.hlt
    assert_contains "$(hotloop locks t.hlt)" "Inside outer, taken at locking.c:$line"
    assert_contains "$(hotloop locks t.hlt --table paths --csv | sed -n 2p)" ",T,8000,"
}

@test "the paths inside the two halves of a run add up to the whole" {
    hotloop record --sync -o t.hlt ./locking
    middle=$(($(hotloop info t.hlt --json | jq .instructions) * 2 / 3))
    halves=$(hotloop locks t.hlt --to "$middle" --json && hotloop locks t.hlt --from "$middle" --json)
    assert_equal "$(jq -sc '[.[].critical_sections[]] | [(map(.acquisitions) | add), (map(.instructions) | add),
        ([.[].paths[] | select(.function == "guarded").count] | add)]' <<<"$halves")" \
        "[1000,$(hotloop locks t.hlt --json | jq '.critical_sections[0].instructions'),8000]"
}

@test "a kill keeps the events" {
    run -137 hotloop record --sync -o t.hlt ./locking kill
    assert_equal "$(acquisitions t.hlt)" '[["outer",1000]]'
    assert_json .complete false locks t.hlt
}

@test "each process has its own events, even after an exec that clears the environment" {
    hotloop record --sync -o t.hlt env -i ./locking fork
    assert_equal "$(acquisitions t.1.hlt)" '[["late",5],["outer",1000]]'
    assert_equal "$(acquisitions t.2.hlt)" '[["late",7]]'
}

@test "the library is preloaded once, and the user's own preloads stay" {
    run -0 hotloop record --sync -o t.hlt env LD_PRELOAD=libm.so.6 env printenv LD_PRELOAD
    [[ $output =~ ^[^:]*:libm.so.6$ ]]
}

@test "marks choose the events too" {
    hotloop record --sync -o t.hlt ./locking mark
    assert_equal "$(acquisitions t.hlt)" '[["late",3]]'
}

@test "signals that interrupt the library change no path" {
    hotloop record --sync -o t.hlt ./locking alarm
    assert_json '.kinds | .trap > 0 and .trap == .["trap-ret"]' true info t.hlt
    assert_equal "$(paths_in take_late t.hlt)" $((50000 - 2))
    assert_json '.paths' '[]' profile t.hlt --module sync.so
    assert_equal "$(acquisitions t.hlt)" '[["late",50000],["outer",1000]]'
}

@test "a static or 32-bit program is recorded, and its locks are not observable" {
    for flag in -static $(valgrind_has_32_bits && echo -m32); do
        build locking.c "$flag"
        run -0 --separate-stderr hotloop record --sync -o t.hlt ./locking
        assert_contains "$stderr" "not observable"
        assert_equal "${#stderr_lines[@]}" 1
        assert_json '[.locks, (.not_observable | length)]' '[[],1]' locks t.hlt
        (($(paths_in guarded t.hlt) >= 8000))
    done
}

@test "a trace without --sync says how to get events" {
    hotloop record -o t.hlt ./locking
    assert_refuses 1 "record --sync" locks t.hlt
}

@test "an OpenMP region's paths are the same too" {
    gcc -O1 -g -fopenmp -DSIZE=40 -DSTEP_NS=0 \
        "$ROOT/traces/workloads/threads/matrix_openmp.c" -o locking
    export OMP_WAIT_POLICY=passive
    hotloop record -o plain.hlt ./locking
    hotloop record --sync -o sync.hlt ./locking
    assert_equal "$(own_paths sync.hlt)" "$(own_paths plain.hlt)"
    [[ $(own_paths sync.hlt) != '[]' ]]
}

@test "OpenMP's critical sections and locks are seen" {
    gcc -O1 -g -fopenmp "$ROOT/tests/sim/threads/races/programs/region.c" -o region
    OMP_WAIT_POLICY=passive hotloop record --sync -o t.hlt ./region
    assert_json '[.locks[] | select(.type | startswith("omp")) | [.type, .acquisitions]] | sort' \
        '[["omp-critical",3],["omp-critical",3],["omp-lock",3]]' locks t.hlt
}
