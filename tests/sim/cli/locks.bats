# hotloop locks and heap, on programs whose answers are known.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load examples

setup_file() {
    for name in counter counter-mended lock_order lock_order-mended readers_writers; do
        observe "$name"
    done
}

@test "exactly 1,000 acquisitions are 1,000, and the holder is named" {
    assert_json '.locks | map([.name, .type, .acquisitions, .threads])' \
        '[["counter.lock","mutex",1000,4]]' locks counter.hle
    line=$(marked "$EXAMPLES/counter.c" "the acquisition")
    assert_json '.locks[0].holders | map([.function, .line, .acquisitions]) | unique' \
        "[[\"count\",$line,250]]" locks counter.hle
    assert_json '.acquisitions' 500 locks counter.hle --thread 2 --thread 5
    run -0 hotloop locks counter.hle
    assert_contains "$output" "Who took counter.lock:"
    assert_contains "$output" "counter.c:$line"
}

# The holds are 1,000 sleeps of a millisecond, and some thread waits through at least half of them.
@test "a lock held through a sleep is waited for, and its mended twin is not" {
    assert_json '.locks[0] | [.held_seconds >= 1, .wait_seconds > 0.5]' '[true,true]' locks counter.hle
    faulty=$(hotloop locks counter.hle --json | jq .wait_seconds)
    assert_json "[.acquisitions, .wait_seconds < $faulty / 4]" '[1000,true]' locks counter-mended.hle
}

@test "adjoining ranges add up" {
    early=$(hotloop locks counter.hle --to 500ms --json | jq .acquisitions)
    ((early < 1000))
    assert_json .acquisitions $((1000 - early)) locks counter.hle --from 0.5
}

@test "opposite orders are a potential deadlock in a run that finishes" {
    source=$EXAMPLES/lock_order.c
    assert_json '[.complete, (.deadlocks | map([.kind, (.threads | sort)]))]' \
        '[true,[["potential",[2,3]]]]' locks lock_order.hle
    assert_json '.deadlocks[0].steps[] | select(.thread == 3) | [.holds, .held_stack[0].line, .wants, .line]' \
        "[\"right\",$(marked "$source" "holds right"),\"left\",$(marked "$source" "wants left")]" \
        locks lock_order.hle
    run -0 hotloop locks lock_order.hle
    assert_contains "$output" "Potential deadlock"
}

@test "they are an actual deadlock in a run that hangs" {
    source=$EXAMPLES/lock_order.c
    run -125 hotloop threads -o hung.hle -- ./lock_order hang
    assert_json '.deadlocks | map([.kind, (.threads | sort)])' '[["actual",[2,3]]]' locks hung.hle
    assert_json '.deadlocks[0].steps[] | select(.thread == 2) | [.holds, .held_stack[0].line, .wants, .line]' \
        "[\"left\",$(marked "$source" "holds left"),\"right\",$(marked "$source" "wants right")]" \
        locks hung.hle
}

@test "behind a gate they are neither" {
    assert_json '[.distinct_locks, .deadlocks]' '[3,[]]' locks lock_order-mended.hle
    hotloop threads -o gated.hle -- ./lock_order-mended hang
    assert_json .deadlocks '[]' locks gated.hle
}

@test "the readers and writers take their locks and allocate their bytes" {
    assert_json '.locks | map([.name, .acquisitions]) | sort' \
        '[["free_slots",1000],["full_slots",1000],["ring_lock",2000]]' locks readers_writers.hle
    line=$(marked "$EXAMPLES/readers_writers.c" "the allocation")
    assert_json '.heap.sites[0] | [.function, .line, .allocations, .bytes, .live_bytes]' \
        "[\"writer\",$line,1000,64000,0]" heap readers_writers.hle
    # Eight slots, and one item in the hands of each thread.
    assert_json '.heap.sites[0].peak_bytes | . >= 64 and . <= 16 * 64' true heap readers_writers.hle
    assert_json '[.heap.threads[] | select(.thread > 1) | [.thread, .bytes]]' \
        '[[2,16000],[3,16000],[4,16000],[5,16000]]' heap readers_writers.hle
    run -0 hotloop heap readers_writers.hle --thread 2
    assert_contains "$output" "16,000 bytes in 250 allocations"
}

@test "C++ locks and blocks go by the program's own names and lines" {
    source=$ROOT/tests/sim/cli/programs/named_locks.cpp
    for compiler in "g++ -O0" "g++ -O2" "clang++ -O2"; do
        $compiler -std=c++17 -g -pthread "$source" -o named
        hotloop threads -o named.hle -- ./named
        assert_json '.locks | map(.name) | sort | join(" | ")' \
            "bank::accounts[1][2].guard | bank::stripes[3] | main::workers.queue | mutex allocated at named_locks.cpp:$(
                marked "$source" "the account"
            ) | work(bank::account*)::once" locks named.hle
        assert_json '.locks[] | select(.name | endswith("guard")) | .holders[0].line' \
            "$(marked "$source" "the guard")" locks named.hle
        assert_json '.locks[] | select(.name | endswith("queue")) | .holders[0].line' \
            "$(marked "$source" "the lambda")" locks named.hle
        assert_json '.heap.sites[] | select(.bytes == 12345) | .line' \
            "$(marked "$source" "the buffer")" heap named.hle
    done
}

@test "a trace gives counts and instructions, and no contention" {
    hotloop record --sync -o counter.hlt -- ./counter-mended >/dev/null
    assert_json '[.clock, (.locks[0] | .acquisitions, .held_instructions > 0, .wait_seconds, .contended)]' \
        '["instructions",1000,true,null,null]' locks counter.hlt
    assert_json '[([.threads[].lock_seconds] | unique), .regions, .critical_path]' '[[null],[],[]]' \
        waits counter.hlt
    run -0 hotloop locks counter.hlt
    assert_contains "$output" "says nothing of contention"
}

@test "the first trace of a run gives the locks and critical sections of all its processes" {
    cd "$BATS_TEST_TMPDIR"
    cat >twice.c <<'EOF'
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
int main(void)
{
    int child = !fork();
    for (int i = 0; i < (child ? 5 : 3); i++) {
        pthread_mutex_lock(&gate);
        for (volatile int j = 0; j < 100; j++) {}
        pthread_mutex_unlock(&gate);
    }
    wait(NULL);
}
EOF
    cc -g -pthread twice.c -o twice
    hotloop record --sync -o run.hlt -- ./twice
    # The loop's first back edge only opens its path, which so runs 99 times in each hold.
    sections='[.critical_sections[] | select(.name == "gate") | [.acquisitions, .paths[0].count]]'
    assert_json "[.processes, .complete, $sections]" '[2,true,[[5,495],[3,297]]]' locks run.hlt
    assert_json '[.locks[] | select(.name == "gate") | .acquisitions] | add' 8 locks run*.hlt
    assert_json "$sections" '[[5,495]]' locks run.1.hlt
    child=$(hotloop locks run.1.hlt --json | jq '.locks[0].process')
    assert_contains "$(hotloop locks run.hlt)" "Inside gate in process $child, taken at twice.c:9"
    rm run.1.hlt
    assert_json "[.complete, $sections]" '[false,[[3,297]]]' locks run.hlt
}

@test "a static program is not observable, which is not the same as no contention" {
    cc -static -pthread "$EXAMPLES/lock_order.c" -o static
    hotloop threads -o static.hle -- ./static
    assert_json '[(.not_observable | length > 0), .acquisitions, .wait_seconds]' '[true,null,null]' \
        locks static.hle
    for command in locks waits heap; do
        run -0 hotloop "$command" static.hle
        assert_contains "$output" "Not observable"
        run -0 --separate-stderr hotloop "$command" static.hle --csv
        assert_contains "$stderr" "not observable"
    done
}

@test "a file that is cut short is marked in every format" {
    head -c -8 counter.hle >cut.hle
    assert_json .complete false locks cut.hle
    run -0 hotloop heap cut.hle
    assert_contains "$output" "From an incomplete run"
    run -0 --separate-stderr hotloop locks cut.hle --csv --table holders
    [[ ${lines[1]} == *,false ]]
}

@test "a run is stored once, whole, and survives a merge" {
    hotloop locks counter.hle --db a.db --thread 2 >/dev/null
    hotloop heap counter.hle --db a.db >/dev/null
    hotloop waits lock_order.hle --db b.db >/dev/null
    hotloop merge a.db b.db a.db --db all.db
    assert_equal "$(sqlite3 all.db 'SELECT r.name, r.threads, sum(acquisitions)
        FROM thread_runs r JOIN locks USING (run) GROUP BY run ORDER BY 1')" \
        $'counter.hle|5|1000\nlock_order.hle|3|4'
    assert_equal "$(sqlite3 all.db "SELECT kind, wants, json_extract(stack, '\$[0].function')
        FROM deadlock_steps ORDER BY 2")" \
        $'potential|left|right_then_left\npotential|right|left_then_right'
}

@test "bad requests get one line" {
    assert_refuses 2 "name a file" locks
    assert_refuses 1 "missing.hle" locks missing.hle
    assert_refuses 1 "counter.c" heap "$EXAMPLES/counter.c"
    assert_refuses 2 "'soon' is not a time" locks counter.hle --from soon
    assert_refuses 2 "--to must come after --from" locks counter.hle --from 2 --to 1
    assert_refuses 1 "the run ends at" locks counter.hle --from 9999s
    assert_refuses 1 "has no thread 6" locks counter.hle --thread 6
    assert_refuses 1 "has no rank 0" waits counter.hle --rank 0
    assert_refuses 2 "did you mean 'holders'" locks counter.hle --table holder
    assert_refuses 1 "different runs" locks counter.hle lock_order.hle
    assert_refuses 1 "not a hotloop results database" locks counter.hle --db counter.hle
}
