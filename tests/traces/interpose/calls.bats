#!/usr/bin/env bats
# The events that each kind of call gives, against what the program is known to do.
# Slow suite: about 10 s.

load ../../support/helpers
load events

setup_file() {
    build calls.c
}

@test "exactly 1,000 acquisitions are 1,000, at their line, between each thread's start and end" {
    observe calls crowd 250
    assert_equal "$(count "kind == \"acquire\" && object == \"lock\" && line == $(line_of calls.c 'a turn')")" 1000
    assert_equal "$(count 'kind == "release"')" 1000
    assert_equal "$(events 'kind == "create"' object)" "2, 3, 4, 5"
    assert_equal "$(events 'kind == "wait" && type == "thread"' object)" "2, 3, 4, 5"
    assert_equal "$(events 'thread == 3 && kind ~ /^(start|end)$/' 'kind, object')" "start 1, end 0"
    assert_equal "$(fact ending), $(fact blind)" "the program exited with status 0, 0"
}

@test "rings that fill lose nothing, and no acquisition comes before the release that allows it" {
    observe calls crowd 10000
    assert_equal "$(count 'kind == "acquire"')" 40000
    assert_equal "$(count 'kind == "acquire" && held++ || kind == "release" && --held')" 0
}

@test "more threads than there are rings may come and go" {
    observe calls procession
    assert_equal "$(count 'kind == "acquire" && thread == ++n + 1')" 5000
    assert_equal "$(count 'kind == "wait" && object == ++n + 1')" 5000
    assert_equal "$(fact blind)" 0
}

@test "a taken mutex gives a refusal, a wait that fails and a wait that succeeds" {
    observe calls contention
    assert_equal "$(events 'type == "mutex"' 'thread, kind, flags')" "1 acquire -, 2 refused try, \
2 wait timed, 2 resume timed+failed, 2 wait -, 1 release -, 2 resume -, 2 acquire -, 2 release -"
    assert_equal "$(events 'kind == "name"' 'object, text')" '2 <queue "er>'
}

@test "read-write locks, spin locks, semaphores, barriers and sleeps are told apart" {
    observe calls others
    assert_equal "$(events 'type == "rwlock"' 'kind, flags')" \
        "init -, acquire shared, wait timed, resume timed+failed, release -, acquire try"
    assert_equal "$(events 'type == "spin-lock"' kind)" "init, acquire, refused, release, destroy"
    assert_equal "$(events 'type == "semaphore"' 'kind, value')" \
        "init 1, acquire 0, refused 0, wait 0, resume 0, release 0"
    assert_equal "$(events 'type == "barrier"' 'kind, value')" "init 1, wait 0, resume 0"
    assert_equal "$(events 'type == "mutex"' 'kind, flags')" "acquire -, wait -, resume failed, release -"
    assert_equal "$(events 'type == "sleep"' kind)" "wait, resume"
}

@test "a wait on a condition gives up its mutex and regains it, even when cancelled" {
    observe calls cancellation
    assert_equal "$(events 'object ~ /^(lock|condition)$/' 'kind, flags')" "signal broadcast, acquire -, \
release implicit, wait timed, resume timed+failed, acquire implicit, \
release implicit, wait -, resume failed, acquire implicit, release -"
}

@test "C11's threads are seen" {
    observe calls c11
    assert_equal "$(events 'type == "mutex"' 'thread, kind')" "1 init, 2 acquire, 2 refused, 2 release"
    assert_equal "$(events 'kind == "wait"' 'type, object')" "thread 2"
}

@test "a thread's destructors run before its end" {
    observe calls destructor
    assert_equal "$(events 'thread == 2 && kind != "sample"' kind)" "start, acquire, release, end"
}

@test "each allocation is seen once, with the size asked for" {
    observe calls heap
    assert_equal "$(events 'site == "heap" && kind == "allocate"' value)" "100, 200, 300, 400, 512, 600"
    assert_equal "$(count 'site == "heap" && kind == "free"')" 6
}

# Run one after another, they would wait 0 + 0.1 + 0.2 + 0.3 s; interleaved, longer.
@test "threads that share a processor have its time and their wait for it sampled" {
    observe calls sharing
    read -r least ready < <(awk '$2 == "sample" && $1 > 1 { running[$1] = $6; ready[$1] = $7 }
        END { for (t in running) { sum += ready[t]; if (!least || running[t] < least) least = running[t] }
              printf "%d %d\n", least / 1e6, sum / 1e6 }' events.txt)
    ((least >= 80 && least <= 200 && ready >= 300))
    (($(count 'kind == "sample" && thread == 2') > 2))
}

@test "stacks pass frames of every shape, and are as deep as libgcc finds them" {
    for how in "gcc -O0" "gcc -O2" "clang -O2"; do
        COMPILER=${how% *} build frames.c "${how#* }"
        depth=$(hotloop threads -o run.hle -- "$BUILT/frames")
        stack=$("$BUILD/tests/list_events" run.hle stacks)
        [[ $stack == "leaf realigned growing large compare "*" main "*" _start" ]]
        assert_equal "$(wc -w <<<"$stack")" "$depth"
    done
}

@test "C++'s locks, conditions and allocations are placed in the program's own lines" {
    for level in -O0 -O2; do
        COMPILER=g++ build standard.cpp "$level"
        observe standard
        assert_equal "$(events 'thread == 2 && kind ~ /acquire|wait|allocate/ && flags != "implicit"' 'kind, type, line')" \
            "acquire rwlock $(line_of standard.cpp '// reads'), acquire mutex $(line_of standard.cpp locks), \
wait condition $(line_of standard.cpp waits), allocate none $(line_of standard.cpp inserts), \
allocate none $(line_of standard.cpp makes)"
    done
}
