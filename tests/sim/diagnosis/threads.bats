#!/usr/bin/env bats
# The rules about threads, on the example programs and their mended twins.
# Slow suite: about 20 s.

load ../../support/helpers
load findings

EXAMPLES=$ROOT/traces/workloads/threads
WAITING=$BATS_TEST_DIRNAME/programs/waiting.c

build() {
    make -s -f "$EXAMPLES/Makefile" "$@"
}

# diagnose_run PROGRAM ARGS...
diagnose_run() {
    hotloop threads -o run.hle -- "$@" >/dev/null
    diagnose run.hle
}

@test "a lock that is held over a sleep is contended, in the run and in its database" {
    build counter counter-mended
    diagnose_run ./counter
    assert_fires contended-lock ".title == \"Threads queue for counter.lock\" and .share > 0.2 and
        .values.acquisitions == 1000 and .line == $(line_of 'the acquisition' "$EXAMPLES/counter.c")"
    diagnose run.hle --db kept.db
    diagnose kept.db
    assert_fires contended-lock '.subject | endswith("/run.hle")'
    diagnose_run ./counter-mended
    assert_silent contended-lock
}

@test "a run on the instruction clock is never contention, and says so" {
    build counter
    hotloop record --sync -o t.hlt -- ./counter >/dev/null
    diagnose t.hlt --no-detector
    assert_silent contended-lock imbalance serial-stretch spinning late-sender
    assert_notes "instruction clock"
}

@test "a program that cannot be observed is not called healthy" {
    build counter CFLAGS='-static -pthread'
    diagnose_run ./counter
    assert_notes "Not observable"
    assert_contains "$(hotloop diagnose run.hle)" "No rule fired on what could be judged."
}

@test "blocks of a triangular matrix are an imbalance" {
    build matrix_pthreads matrix_pthreads-mended
    diagnose_run ./matrix_pthreads
    assert_fires imbalance ".values.threads == 4 and
        .line == $(line_of 'the region' "$EXAMPLES/matrix_pthreads.c")"
    diagnose_run ./matrix_pthreads-mended
    assert_silent imbalance
}

@test "work before the second thread starts is a serial stretch" {
    gcc -g -pthread "$WAITING" -o waiting
    diagnose_run ./waiting serial
    assert_fires serial-stretch ".share > 0.5 and .line == $(line_of 'end of the serial' "$WAITING")"
    diagnose_run ./waiting parallel
    assert_silent serial-stretch
}

@test "a wrapper makes no run parallel, and a forked worker does" {
    gcc -g -pthread "$WAITING" -o waiting
    diagnose_run sh -c './waiting alone; true'
    assert_silent serial-stretch
    diagnose_run env ./waiting alone
    assert_silent serial-stretch
    diagnose_run sh -c './waiting serial; true'
    assert_fires serial-stretch '.share > 0.2'
    diagnose_run ./waiting forked
    assert_fires serial-stretch '.share > 0.2'
}

# A busy machine leaves the spinner any share of a processor, so the threshold is taken away.
@test "a long wait spins at a spin lock, and not at a mutex" {
    gcc -g -pthread "$WAITING" -o waiting
    sed 's/^threshold.*/threshold = 0%/' "$ROOT/sim/diagnosis/rules/spinning.ini" >spinning.ini
    diagnose_run ./waiting spin
    diagnose run.hle --rules spinning.ini
    assert_fires spinning ".line == $(line_of 'the spin */' "$WAITING") and (.title | contains(\"busy_lock\"))"
    diagnose_run ./waiting sleep
    diagnose run.hle --rules spinning.ini
    assert_silent spinning
}

@test "the slow rank of a ring is its one late sender, however its files are named" {
    build ring ring-mended
    mpi=(mpirun --allow-run-as-root --oversubscribe --mca btl 'self,vader' --mca mpi_yield_when_idle 1 -n 3)
    diagnose_run "${mpi[@]}" ./ring
    diagnose run*.hle
    assert_fires late-sender ".values.sender == 1 and .values.receiver == 2 and
        .line == $(line_of 'the send' "$EXAMPLES/ring.c")"
    assert_equal "$(jq '[.findings[] | select(.rule == "late-sender")] | length' found.json)" 1
    rm run*.hle
    diagnose_run "${mpi[@]}" ./ring-mended
    assert_silent late-sender
}

@test "opposite orders of locks are a deadlock when they hang, and else a potential one" {
    build lock_order lock_order-mended
    diagnose_run ./lock_order
    assert_fires potential-deadlock '.severity == "error" and (.evidence |
        contains("holds left and wants right") and contains("holds right and wants left"))'
    assert_silent deadlock
    run -125 hotloop threads -o run.hle -- ./lock_order hang
    diagnose run.hle
    assert_equal "$(jq -c '[.findings[0].rule, .complete]' found.json)" '["deadlock",false]'
    assert_silent contended-lock
    diagnose_run ./lock_order-mended
    assert_silent deadlock potential-deadlock
}

@test "the races that a database keeps are findings" {
    build readers_writers readers_writers-mended
    run hotloop races --db racy.db -- ./readers_writers
    diagnose racy.db
    assert_equal "$(jq -c '[.findings[] | select(.rule == "data-race").values.variable] | sort' found.json)" \
        '["total_read","total_written"]'
    hotloop races --db mended.db -- ./readers_writers-mended >/dev/null
    diagnose mended.db
    assert_silent data-race
    assert_equal "$(jq -c .notes found.json)" '[]'
}
