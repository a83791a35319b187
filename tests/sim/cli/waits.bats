# hotloop waits, on programs whose answers are known.
# Slow suite: about 10 s.
# shellcheck disable=SC2016 # jq has variables too

load ../../support/helpers
load examples

setup_file() {
    for name in readers_writers counter matrix_{pthreads,openmp}{,-mended}; do
        observe "$name"
    done
    for name in ring ring-mended; do
        observe "$name" mpirun --allow-run-as-root --oversubscribe -n 4
    done
}

@test "four writers, four readers and main are nine threads, whose states add up" {
    assert_json '[.threads[].thread]' '[1,2,3,4,5,6,7,8,9]' waits readers_writers.hle
    assert_json '[.threads[] | .seconds - ([.running_seconds, .ready_seconds, .blocked_seconds,
        .lock_seconds, .condition_seconds, .join_seconds] | add) | fabs < 1e-6] | all' true \
        waits readers_writers.hle
}

@test "waits are where the program sleeps and queues" {
    assert_json '[.threads[1:][].asleep_seconds >= 0.25] | all' true waits counter.hle
    assert_json '[.waits[] | select(.state == "asleep") | [.function, .waits]]' '[["fetch",1000]]' \
        waits counter.hle
    assert_json '. as $all | .tree[] | select(.state == "asleep") | $all.tree[.parent] |
        [$all.tree[.parent].function, .function]' '["count","fetch"]' waits counter.hle
    run -0 hotloop waits counter.hle
    assert_contains "$output" "[lock: counter.lock]"
}

@test "several objects awaited at one line go by their kind, said once" {
    cc -g -pthread -o two_conditions "$BATS_TEST_DIRNAME/programs/two_conditions.c"
    hotloop threads -o two_conditions.hle -- ./two_conditions
    run -0 hotloop waits two_conditions.hle --table tree
    assert_contains "$output" "[condition]"
}

# The shares are 1, 3, 5 and 7, so the imbalance is 3/7.
assert_imbalance() {
    local name=$1 kind=$2 slowest=$3
    assert_json '.regions | map([.kind, .line, .threads, .phases, .slowest])' \
        "[[\"$kind\",$(marked "$EXAMPLES/$name.c" "the region"),4,1,\"thread $slowest\"]]" \
        waits "$name.hle"
    assert_json '.regions[0].imbalance | . > 0.33 and . < 0.53' true waits "$name.hle"
    assert_json '.regions[0].imbalance < 0.2' true waits "$name-mended.hle"
}

@test "uneven shares of pthreads are an imbalance, and even ones are not" {
    assert_imbalance matrix_pthreads join 5
}

@test "uneven shares in OpenMP are an imbalance, and even ones are not" {
    assert_imbalance matrix_openmp openmp 4
}

# The scheduler chooses which worker ends last, but none can before the largest share's 0.42 s.
@test "the critical path covers the run, and goes from the join through a worker" {
    assert_json '[.critical_seconds / .seconds > 0.8,
        ([.critical_path[] | select(.thread > 1).seconds] | add > 0.3)]' '[true,true]' \
        waits matrix_pthreads.hle
}

@test "the slow rank of a ring is the late sender" {
    assert_json '.late_senders[0] | [.sender, .receiver, .line, .caused_seconds > 0.7]' \
        "[1,2,$(marked "$EXAMPLES/ring.c" "the send"),true]" waits ring.hle
    assert_json '[.late_senders[1:][].caused_seconds < 0.3] | all' true waits ring.hle
    assert_json '[.critical_path[] | select(.state == "asleep").rank] | unique' '[1]' waits ring.hle
    assert_json '[.late_senders[].caused_seconds < 0.3] | all' true waits ring-mended.hle
}

@test "the ring's matrix has five messages from each rank to the next" {
    assert_json '[.complete, .ranks, .unmatched_messages]' '[true,4,0]' waits ring.hle
    run -0 --separate-stderr hotloop waits ring.hle --table messages --csv
    assert_equal "$(cut -d, -f1-4 <<<"$output" | xargs)" \
        "sender,receiver,messages,bytes 0,1,5,5120 1,2,5,5120 2,3,5,5120 3,0,5,5120"
    assert_json '[.messages[].sender]' '[1,2]' waits ring.hle --rank 2
    run -0 hotloop waits ring.hle
    assert_contains "$output" "Bytes sent"
}
