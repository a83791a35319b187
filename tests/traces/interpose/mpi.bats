#!/usr/bin/env bats
# MPI's events, with the real Open MPI: three ranks on this machine, through shared memory.
# Slow suite: about 10 s.

load ../../support/helpers
load events

MPIRUN=(mpirun --allow-run-as-root --oversubscribe --host localhost -n 3 --mca pml ob1
    --mca btl "self,vader" --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1)

setup_file() {
    COMPILER=mpicc build ranks.c
    timeout 120 "${MPIRUN[@]}" "$HOTLOOP" threads -o "$BUILT/run.hle" -- "$BUILT/ranks"
}

# pair COMMAND...: runs it as two ranks, into run.hle and run.1.hle.
pair() {
    timeout 120 "${MPIRUN[@]/#3/2}" -x LD_PRELOAD "$HOTLOOP" threads -q -o run.hle -- "$@"
}

rank() {
    if (($1)); then list "$BUILT/run.$1.hle"; else list "$BUILT/run.hle"; fi
}

@test "under mpirun each rank writes its own file of one run" {
    for r in 0 1 2; do
        rank $r
        assert_equal "$(fact rank) $(fact blind) $(fact run)" "$r/3 0 ${first_run:=$(fact run)}"
    done
}

@test "a blocking message has its true peer, tag and size, and its line" {
    rank 0
    assert_equal "$(events 'site == "blocking" && kind == "send"' 'peer, tag, communicator, bytes, line')" \
        "2 7 0 24 $(line_of ranks.c 'the send')"
    rank 2
    assert_equal "$(events 'site == "blocking"' 'kind, text, peer, tag, bytes')" "wait MPI_Recv 0 0 0, \
post - -1 -1 80, receive - 0 7 24, wait MPI_Send 0 0 0, wait MPI_Barrier 0 0 0, collective - -1 0 0"
}

@test "requests complete once each, with world ranks and a communicator that all agree on" {
    for r in 0 1 2; do
        rank $r
        for kind in send sent; do
            assert_equal "$(count "site == \"requests\" && kind == \"$kind\" && peer == $(((r + 2) % 3)) &&
                tag == n++ && object == 2 * n")" 20
        done
        assert_equal "$(count "kind == \"receive\" && peer == $(((r + 1) % 3)) && bytes == 4")" 20
        assert_equal "$(events 'kind == "collective"' 'peer, bytes, value')" \
            "-1 0 3, -1 0 3, 2 40 3, -1 0 3, -1 4 3"
        communicators=$(events 'kind == "collective"' communicator)
        assert_equal "$communicators" "${first:=$communicators}"
    done
    assert_equal "$(tr -d , <<<"$first" | xargs -n 1 | sort -u | wc -l)" 3
}

@test "a persistent request gives a message each time that it is started" {
    rank 0
    assert_equal "$(events 'tag == 99' 'kind, object')" "send 41, sent 41, send 42, sent 42"
    rank 1
    assert_equal "$(events 'tag == 99' 'kind, peer, bytes')" "post 0 2, receive 0 2, post 0 2, receive 0 2"
}

@test "MPI's own locks, allocations and threads do not drown the program's" {
    rank 0
    assert_equal "$(events 'kind == "acquire"' object)" lock
    (($(count 'kind == "allocate"') < 100))
    assert_equal "$(count 'thread > 1 && kind !~ /^(sample|end)$/ && flags != "runtime"')" 0
}

@test "windows, files and all collectives are time in MPI, and another tool's layer still runs" {
    COMPILER=mpicc build late.c
    COMPILER=mpicc build layer.c -shared -fPIC
    LD_PRELOAD=$BUILT/layer pair "$BUILT/late" >said
    assert_equal "$(sort said | uniq -c | xargs)" "2 layer: fence 2 layer: finalize 2 layer: unlock"
    for file in run.hle run.1.hle; do
        list $file
        assert_equal "$(events 'kind == "wait" && type == "mpi" && line' text | sed 's/MPI_//g')" "Init, \
Cart_create, Alltoallw, Neighbor_alltoall, Iallreduce, Waitany, Win_allocate, Win_fence, Win_lock, \
Rget_accumulate, Waitany, Win_unlock, Win_free, File_open, File_write_at_all, File_close, Finalize"
        assert_equal "$(events 'kind == "collective"' bytes); $(fact blind)" "0, 8, 8, 4, 0, 0, 0, 0, 8, 0; 0"
        assert_equal "$(events 'object == 1 && kind ~ /collective|sent/' kind)" "collective, sent"
        communicators=$(events 'kind == "collective"' communicator)
        assert_equal "$communicators" "${agreed:=$communicators}"
    done
    assert_equal "$(tr -d , <<<"$agreed" | xargs -n 1 | sort -u | wc -l)" 4
    hotloop waits run.hle --json | jq -e 'any(.critical_path[]; .rank == 1 and .state == "asleep")'
}

@test "a program with only a session has its ranks, and MPI_Isendrecv is a send and a receive" {
    COMPILER=mpicc build mpi4.c -shared -fPIC -DLIBRARY
    COMPILER=mpicc build late.c -include "$PROGRAMS/mpi4.c" "$BUILT/mpi4"
    LD_PRELOAD='' pair "$BUILT/late" session
    list run.1.hle
    assert_equal "$(fact rank) $(fact blind)" "1/2 0"
    assert_equal "$(events 'tag == 3' 'kind, peer, bytes')" "send 0 4, post 0 8, sent 0 4, receive 0 4"
    assert_equal "$(hotloop waits run.hle --json | jq -c '[.messages[].messages, .unmatched_messages]')" "[1,1,0]"
}

@test "a call that is newer than hotloop's mpi.h is a blind spot" {
    echo 'int MPI_Novelty(void); int use(void) { return MPI_Novelty(); }' |
        gcc -shared -fPIC -Wl,-z,lazy -x c - -o new.so
    COMPILER=mpicc build late.c
    LD_PRELOAD=$PWD/new.so pair "$BUILT/late"
    list run.hle
    assert_equal "$(fact blind)" $((1 << 5))
}

@test "around mpirun, each rank gets a file too, and a deadlock in one ends them all" {
    run -125 hotloop threads -o run.hle -- "${MPIRUN[@]}" "$BUILT/ranks" hang
    assert_contains "$output" "deadlock in $BUILT/ranks, rank 1"
    ranks=$(for file in run.*.hle; do list "$file" && fact rank; done | grep /3 | sort | xargs)
    assert_equal "$ranks" "0/3 1/3 2/3"
}

@test "a rank's children are in the results, and those of a script around it are not" {
    mpicc -x c - -o parent <<'C'
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) { MPI_Init(0, 0); if (!fork()) _exit(0); wait(0); return MPI_Finalize(); }
C
    hotloop threads -o run.hle -- "${MPIRUN[@]}" sh -c '/bin/true; exec ./parent'
    assert_json '[.processes, .ranks, .complete]' '[6,3,true]' waits run.hle
}

@test "under mpirun each rank records traces of its own" {
    timeout 120 "${MPIRUN[@]}" "$HOTLOOP" record -o e.hlt -- env true
    assert_equal "$(LC_ALL=C && echo *.hlt)" "e.0.1.hlt e.1.1.hlt e.1.hlt e.2.1.hlt e.2.hlt e.hlt"
}

@test "a job replaces the files of an earlier one, and knows its ranks and their children" {
    job() {
        timeout 120 "${MPIRUN[@]}" "$HOTLOOP" threads -o e.hle -- "$@"
    }
    job env env true
    job env true
    assert_equal "$(LC_ALL=C && echo *.hle)" "e.0.1.hle e.1.1.hle e.1.hle e.2.1.hle e.2.hle e.hle"
    assert_json '[.processes, .complete]' '[6,true]' waits e.hle
    mv e.2.1.hle aside
    assert_json '[.processes, .complete]' '[5,false]' waits e.hle
    rm e.2.hle
    assert_json '[.processes, .complete]' '[4,false]' waits e.hle
    hotloop threads -o e.2.hle -- true
    cp e.2.hle kept
    run ! job true
    assert_contains "$output" "rank 2 would overwrite e.2.hle"
    cmp e.2.hle kept
}

@test "under mpirun each rank's trace holds its calls to MPI" {
    full_only
    make -s -f "$ROOT/traces/workloads/threads/Makefile" ring-mended
    timeout 600 "${MPIRUN[@]}" "$HOTLOOP" record --sync -o t.hlt -- ./ring-mended
    traces=(t.hlt t.1.hlt t.2.hlt)
    for r in 0 1 2; do
        list "${traces[r]}"
        assert_equal "$(fact rank) $(fact blind) $(fact run)" "$r/3 0 ${recorded_run:=$(fact run)}"
        assert_equal "$(count "kind == \"send\" && peer == $(((r + 1) % 3)) && bytes == 1024")" 5
    done
}
