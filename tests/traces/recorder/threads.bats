#!/usr/bin/env bats
# Threads, and loops that are left by something other than a return.
# Slow suite: about 10 s.

load ../../support/helpers
load programs

@test "threads that run together have exact counts each" {
    build threads.c
    hotloop record -o t.hlt -- ./threads together
    assert_json .threads 5 info t.hlt
    for thread in 2 3 4 5; do
        assert_equal "$(paths_in in_thread t.hlt --thread "$thread")" "${thread}000000"
    done
    assert_equal "$(paths_in in_thread t.hlt)" 14000000
}

# A loop of n paths has n + 2 branches, and all the threads do the same besides.
@test "600 threads made one after another stay apart" {
    build threads.c -static
    hotloop record -o t.hlt -- ./threads in-turn
    assert_json .threads 601 info t.hlt
    for thread in 2 300 601; do
        assert_equal "$(paths_in in_thread t.hlt --thread "$thread")" "$thread"
    done
    assert_equal "$(hotloop dump t.hlt | awk '$3 == "taken" && $5 == 3 { n[$1]++ }
        END { for (t = 2; t <= 601; t++) if (n[t] >= t && n[t] < t + 10) good++; print good }')" 600
}

@test "threads that spin on a flag do not hang" {
    build threads.c
    timeout 60 "$HOTLOOP" record -o t.hlt -- ./threads spin
    assert_json '[.threads, .complete]' '[2,true]' info t.hlt
}

# peak_kb ARGS...
peak_kb() {
    command time -f %M -o peak "$HOTLOOP" "$@" >/dev/null
    cat peak
}

escapes_do_no_harm() {
    COMPILER=g++ build escapes.cpp
    hotloop record -o few.hlt -- ./escapes "$1" 1000
    hotloop record -o many.hlt -- ./escapes "$1" 10000
    assert_equal "$(paths_in afterwards many.hlt)" 1234
    # A few of the C library's paths depend on where the arguments lie.
    assert_json ".distinct_paths - $(hotloop profile few.hlt --json | jq .distinct_paths) | fabs < 10" \
        true profile many.hlt
    (($(peak_kb profile many.hlt --top 1) < $(peak_kb profile few.hlt --top 1) + 16384))
}

@test "after 10,000 longjmps the next loop is counted exactly" {
    escapes_do_no_harm longjmp
}

@test "after 10,000 throws the next loop is counted exactly" {
    escapes_do_no_harm throw
}

@test "after 10,000 swapcontexts the next loop is counted exactly" {
    escapes_do_no_harm swapcontext
}
