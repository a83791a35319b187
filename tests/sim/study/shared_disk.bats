#!/usr/bin/env bats
# Sweeps where hosts share files but no locks, and jobs that a plain squeue does not list.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load studies

GRID=(sweep a.hlt b.hlt --vary "entries=8,16" --interval 8000)

setup_file() {
    make_study_inputs
    cc -D_GNU_SOURCE -shared -fPIC "$BATS_TEST_DIRNAME/shared_disk.c" -o disk.so
}

# Slurm with two clusters. Job 77 runs on the one named in the file `running`.
mock_slurm() {
    mkdir bin
    cat >bin/slurm <<'MOCK'
#!/bin/sh
cluster=${SLURM_CLUSTERS-}
for word; do case $word in --clusters=*) cluster=${word#*=} ;; esac; done
case ${0##*/} in
scontrol) echo "MaxArraySize = 1001" ;;
sbatch) echo "77${cluster:+;$cluster}" && echo "$cluster" >running ;;
squeue)
    [ ! -e down ] || { echo "Unable to contact slurm controller" && exit 1; }
    [ -z "$cluster" ] || echo "CLUSTER: $cluster"
    if [ -z "${SQUEUE_PARTITION-}" ] && grep -qsx "$cluster" running; then echo 77; fi
    ;;
esac
MOCK
    chmod +x bin/slurm
    for tool in scontrol sbatch squeue; do ln -s slurm bin/$tool; done
    PATH=$PWD/bin:$PATH
}

setup() {
    copy_study_inputs
    hotloop "${GRID[@]}" --db whole.db
    unset SLURM_CLUSTERS SQUEUE_PARTITION
    mock_slurm
}

teardown() {
    rm -f paused hold
}

# with_locks KIND COMMAND...
with_locks() {
    LOCKS=$1 LD_PRELOAD=$BATS_FILE_TMPDIR/disk.so ASAN_OPTIONS=verify_asan_link_order=0 "${@:2}"
}

run_task() {
    SLURM_ARRAY_TASK_ID=$1 timeout 60 sh r.db.tasks/run.sh
}

@test "readers on another host leave a task's journal alone, and see what it had committed" {
    hotloop "${GRID[@]}" --db r.db --slurm --tasks 1
    PAUSE=2 with_locks local run_task 0 3>&- & # in the second of its two passes
    wait_until test -e paused
    sums=$(cksum r.db.tasks/task-0.db*)
    assert_contains "$sums" journal
    assert_json '[.done, .missing]' '[2,2]' merge --db r.db
    assert_json '.rows[][]' 2 query r.db.tasks/task-0.db 'SELECT count(*) FROM results'
    run --separate-stderr -1 hotloop merge r.db.tasks/task-0.db --db named.db
    assert_contains "$stderr" "2 done, 0 failed and 2 missing"
    assert_equal "$(cksum r.db.tasks/task-0.db*)" "$sums"
    rm paused
    wait $!
    hotloop merge --db r.db
    assert_same_rows r.db whole.db
}

@test "a sweep, its tasks and their merge need no locks" {
    for kind in enolck enosys; do
        rm -rf r.db* running
        with_locks $kind hotloop "${GRID[@]}" --db r.db --slurm --tasks 2
        with_locks $kind run_task 0
        with_locks $kind hotloop "${GRID[@]}" --shard 2/2 --db part.db
        with_locks $kind assert_json .gained 2 merge --db r.db
        with_locks $kind assert_json .gained 2 merge part.db --db r.db
        with_locks $kind assert_json '.rows[][]' 4 query r.db 'SELECT count(*) FROM results'
        assert_same_rows r.db whole.db
    done
}

@test "without locks, each pass is saved, and a second writer's points are not overwritten" {
    touch hold
    HOLD=hold with_locks enosys hotloop sweep a.hlt b.hlt --model faulty.so --db r.db 2>log 3>&- &
    wait_until test -e hold.reached
    assert_sql r.db 'SELECT trace FROM results' a.hlt
    with_locks enosys hotloop sweep a.hlt --db r.db
    rm hold
    wait $! || status=$?
    assert_equal "$status" 1
    assert_contains "$(<log)" "another command has written to it"
    assert_sql r.db 'SELECT engine FROM results ORDER BY 1' 'faulty model'
}

@test "without locks, a file too large to save after each pass gets all its points" {
    hotloop sweep a.hlt --db r.db
    sqlite3 r.db 'CREATE TABLE mine AS SELECT zeroblob(9000000) AS bytes'
    with_locks enosys hotloop "${GRID[@]}" --db r.db
    assert_sql r.db 'SELECT count(*), (SELECT length(bytes) FROM mine) FROM results' '5|9000000'
}

@test "a job on another cluster keeps its files" {
    hotloop "${GRID[@]}" --db r.db --slurm --sbatch=--clusters=other
    assert_refuses 1 "run 'scancel 77 --clusters=other'" "${GRID[@]}" --db r.db --slurm
    rm running
    assert_json .job 77 "${GRID[@]}" --db r.db --slurm
}

@test "the user's settings for squeue hide no job" {
    hotloop "${GRID[@]}" --db r.db --slurm
    SQUEUE_PARTITION=debug assert_refuses 1 "has not ended" "${GRID[@]}" --db r.db --slurm
    SLURM_CLUSTERS=other assert_refuses 1 "has not ended" "${GRID[@]}" --db r.db --slurm
}

@test "a merge that lacks points succeeds only while their job is in the queue" {
    hotloop "${GRID[@]}" --db r.db --slurm --tasks 2
    run_task 0
    run -0 hotloop merge --db r.db
    assert_contains "$output" "the job has not ended"
    rm running
    run -1 hotloop merge --db r.db
    assert_contains "$output" "the results lack 2 points"
    touch down
    run -1 hotloop merge --db r.db
    assert_contains "$output" "Unable to contact slurm controller"
    run_task 1
    assert_json '[.gained, .missing]' '[2,0]' merge --db r.db
}

@test "points that an earlier release left unfinished do not fail a merge" {
    hotloop "${GRID[@]}" --shard 1/2 --db r.db
    sqlite3 r.db "UPDATE designs SET version = '0.0.1'"
    assert_json '[.gained, .missing]' '[4,2]' merge whole.db --db r.db
}
