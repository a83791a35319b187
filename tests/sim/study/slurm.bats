#!/usr/bin/env bats
# sweep --slurm against a real Slurm, whose arrays have at most 4 tasks.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load studies
load cluster

setup_file() {
    make_study_inputs
    start_cluster
}

teardown_file() {
    stop_cluster
}

setup() {
    copy_study_inputs
}

teardown() {
    rm -f "$BATS_TEST_TMPDIR/hold"
    scancel --partition=all
    wait_until queue_is_empty
}

only_task_left() {
    [[ $(squeue --noheader --array --format=%K) == "$1" ]]
}

@test "the cluster listens on loopback only" {
    assert_equal "$(ss -Hltnp | grep -F -f <(sed 's/.*/pid=&,/' "$CLUSTER/pids") |
        awk '{ print $4 ~ /^127\./ }' | xargs)" "1 1"
}

@test "after a task is killed, a second submission completes the rows of a local run" {
    # shellcheck disable=SC2016 # nothing may expand these
    folder='it'\''s "50%j" $(here) `x`'
    mkdir "$folder"
    mv a.hlt b.hlt faulty.so "$folder"
    cp "$HOTLOOP" "$folder"
    cd "$folder"
    grid=(sweep a.hlt b.hlt --vary "engine=model,./faulty.so" --vary "entries=8,12,16" --interval 8000)
    hotloop "${grid[@]}" --db local.db

    # Of the four tasks, only the last has faulty.so on b.hlt.
    export HOLD=$BATS_TEST_TMPDIR/hold
    touch "$HOLD"
    HOTLOOP=./hotloop run --separate-stderr -0 hotloop "${grid[@]}" --db "my r.db" --slurm --tasks 8 --json
    assert_contains "$stderr" "4 tasks, the most that the cluster allows"
    job=$(jq .job <<<"$output")
    wait_until test -e "$HOLD.reached"
    wait_until only_task_left 3
    assert_refuses 1 "job $job of this sweep has not ended" "${grid[@]}" --db "my r.db" --slurm
    scancel "${job}_3"
    wait_until queue_is_empty
    rm "$HOLD"
    assert_contains "$(<"my r.db.tasks/task-0.log")" "ran 2 points"
    assert_contains "$(<"my r.db.tasks/task-3.log")" CANCELLED
    assert_short_merge '[.done, [.unfinished[] | [.trace, .engine, .entries]]]' \
        '[6,[["b.hlt","faulty",8],["b.hlt","faulty",16]]]' --db "my r.db"

    assert_json .to_run 2 "${grid[@]}" --db "my r.db" --slurm --jobs 2
    wait_until queue_is_empty
    assert_json '[.to_run, .job]' '[0,null]' "${grid[@]}" --db "my r.db" --slurm
    assert_json '[.gained, .missing]' '[0,0]' merge --db "my r.db"
    assert_same_rows "my r.db" local.db
}

@test "a refused submission is an error, and does not block the next" {
    mkdir 'back\slash'
    assert_refuses 1 "nvalid partition" sweep a.hlt --db 'back\slash/r.db' --slurm --sbatch=--partition=none
    assert_refuses 1 "sbatch submitted no job" sweep a.hlt --db 'back\slash/r.db' --slurm --sbatch=--test-only
    hotloop sweep a.hlt --db 'back\slash/r.db' --slurm
    wait_until queue_is_empty
    assert_json .gained 1 merge --db 'back\slash/r.db'
}

@test "without Slurm's programs, the message names the one that is missing" {
    run -1 env PATH=/nonexistent "$HOTLOOP" sweep a.hlt --db r.db --slurm
    assert_contains "$output" "cannot run scontrol"
}
