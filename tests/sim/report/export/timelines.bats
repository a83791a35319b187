#!/usr/bin/env bats
# Exports to Perfetto and OTF2, as protoc and otf2-print read them.
# Slow suite: about 10 s.
# shellcheck disable=SC2016 # an inner shell expands its own variables

load ../../../support/helpers
sanitize_if_full

EXAMPLES=$ROOT/traces/workloads/threads

# perfetto ARGS...: see perfetto.awk.
perfetto() {
    hotloop export "$@" --format perfetto -o out.pftrace 2>/dev/null &&
        protoc --decode=Trace -I "$BATS_TEST_DIRNAME" perfetto.proto <out.pftrace >decoded.txt &&
        awk -f "$BATS_TEST_DIRNAME/perfetto.awk" decoded.txt
}

# otf2 ARGS...: validates the archive, and leaves its events in events.txt.
otf2() {
    hotloop export "$@" --format otf2 -o out 2>/dev/null &&
        assert_equal "$(otf2-print --silent -Werror out/traces.otf2 2>&1 | grep -v -e '^$' -e '^===')" "" &&
        otf2-print -A -Werror out/traces.otf2 >events.txt
}

# Its regions, in the form that perfetto.awk gives slices of "thread N".
otf2_slices() {
    awk -F '"' '{ split($1, f, " "); at = f[2] }
        f[1] == "ENTER" { starts[at, ++depth[at]] = f[3] }
        f[1] == "LEAVE" { print "thread " at + 1 "|" starts[at, depth[at]--] "|" f[3] "|" $2 }' events.txt
}

# Thread 1 is in a call from 10 to 125, and in another within it from 13 to 20; thread 2 interrupts.
two_threads() {
    import_text t.hlt <<'TRACE'
1 0x100 call 0x200 10
1 0x204 call 0x300 3
1 0x304 ret 0x209 7
2 0x500 jump 0x510 100
1 0x210 ret 0x105 5
1 0x110 jump 0x120 2
TRACE
}

@test "calls have their exact times on the clock of all threads, in both formats" {
    two_threads
    expected='thread 1|0|127|[unknown]
thread 1|10|125|0x200
thread 1|13|20|0x300
thread 1|20|120|[other threads]
thread 2|20|120|[unknown]'
    perfetto t.hlt >slices.txt
    assert_equal "$(LC_ALL=C sort slices.txt)" "$expected"
    otf2 t.hlt
    assert_equal "$(otf2_slices | LC_ALL=C sort)" "$expected"
    cmp out.pftrace <(hotloop export t.hlt --format perfetto)
}

@test "a real program's calls add up to the call tree's inclusive counts" {
    g++ -g -O2 "$ROOT/tests/sim/cli/programs/unwinding.cpp" -o program
    hotloop record -o t.hlt -- ./program
    perfetto t.hlt --start-at main >slices.txt
    assert_equal "$(awk -F '|' '$4 == "__cxa_throw" { n++; sum += $3 - $2 } END { print "[" n "," sum "]" }' slices.txt)" \
        "$(hotloop calltree t.hlt --start-at main --flat --min-share 0% --json |
            jq -c '.. | objects | select(.function == "__cxa_throw") | [.calls, .inclusive]')"
    otf2 t.hlt --start-at main
    grep -q 'REGION .*Name: "main".*unwinding.cpp' events.txt
}

@test "of too many calls, the short ones are left out, and a window brings them back" {
    awk 'BEGIN { for (i = 1; i <= 201000; i++)
        printf "1 0x100 call 0x200 1\n1 0x204 ret 0x105 %d\n", i % 1000 ? 5 : 8 }' | import_text t.hlt
    assert_equal "$(perfetto t.hlt | grep -c '|0x200$')" 201
    grep -q 'Left out: calls of under 8 instructions' decoded.txt
    assert_equal "$(perfetto t.hlt --count-branches 2000 | grep -c '|0x200$')" 1000
}

@test "recursion is cut off before it is too deep for Perfetto" {
    awk 'BEGIN { for (i = 0; i < 1000; i++) print "1 0x204 call 0x200 1"
        for (i = 0; i < 1000; i++) print "1 0x210 ret 0x209 1" }' | import_text t.hlt
    assert_equal "$(perfetto t.hlt | wc -l)" 250
}

@test "each hold of a lock is there, and waits are named after it" {
    make -s -f "$EXAMPLES/Makefile" counter
    hotloop threads -o run.hle -- ./counter >/dev/null
    perfetto run.hle >slices.txt
    assert_equal "$(grep -c 'locks held|.*|counter.lock$' slices.txt)" 1000
    assert_equal "$(grep -c '|asleep$' slices.txt)" 1000
    assert_equal "$(grep -c '|lock: counter.lock$' slices.txt)" \
        "$(hotloop locks run.hle --json | jq '.locks[0].contended')"
    grep -q '^flow|thread .|thread .|hand over' slices.txt

    otf2 run.hle
    assert_equal "$(grep '^THREAD_ACQUIRE_LOCK' events.txt | sed 's/.*Order: //' | xargs)" "$(seq 1000 | xargs)"
    assert_equal "$(grep -c '^THREAD_RELEASE_LOCK' events.txt)" 1000
    assert_equal "$(otf2_slices | sort)" "$(grep -v -e 'locks held' -e '^flow' slices.txt | sort)"
}

@test "a trace made with --sync has its locks beside its calls, cut to the window" {
    make -s -f "$EXAMPLES/Makefile" counter
    hotloop record --sync -o t.hlt -- ./counter >/dev/null
    perfetto t.hlt >slices.txt
    assert_equal "$(grep -c '^thread . waits locks held|.*|counter.lock$' slices.txt)" 1000
    assert_equal "$(grep -c '^thread 1|.*|main$' slices.txt)" 1

    IFS='|' read -r _ start end _ < <(grep '^thread 2 waits locks held' slices.txt | sed -n 2p)
    perfetto t.hlt --thread 2 --skip "$start" --count $((end - start + 20)) >slices.txt
    assert_equal "$(cut -d ' ' -f 2 slices.txt | cut -c 1 | sort -u)" 2
    assert_equal "$(grep 'locks held' slices.txt | cut -d '|' -f 3)" "$end"

    otf2 t.hlt
    assert_equal "$(grep -c '^THREAD_RELEASE_LOCK' events.txt)" 1000
}

@test "a ring's messages are flows and MPI events between the right ranks" {
    make -s -f "$EXAMPLES/Makefile" ring-mended
    hotloop threads -o run.hle -- mpirun --allow-run-as-root --oversubscribe --mca btl self,vader \
        --mca mpi_yield_when_idle 1 -n 3 ./ring-mended
    perfetto run.hle >slices.txt
    assert_equal "$(grep '^flow.*|send' slices.txt | sort | uniq -c | xargs)" \
        "5 flow|rank 0|rank 1|send|1024 5 flow|rank 1|rank 2|send|1024 5 flow|rank 2|rank 0|send|1024"
    assert_equal "$(grep -c '|MPI_Recv$' slices.txt)" 15

    otf2 run.hle
    assert_equal "$(grep -c '^MPI_SEND .*Receiver: 2 ("rank 2".*Length: 1024' events.txt)" 5
    assert_equal "$(grep -c '^MPI_RECV .*Sender: 2 ("rank 2".*Length: 1024' events.txt)" 5
    assert_refuses 2 "would destroy" export run.hle --format perfetto -o run.1.hle
    assert_refuses 2 "has no profile" export run.hle --format callgrind
    assert_refuses 2 "exported whole" export run.hle --format perfetto --skip 1
}

@test "an incomplete trace says so in both formats" {
    run -139 hotloop record -o t.hlt -- sh -c 'kill -SEGV $$'
    perfetto t.hlt >/dev/null
    otf2 t.hlt
    grep -q 'process_labels: "Incomplete: .*SIGSEGV' decoded.txt
    grep -q '^Description.*Incomplete: .*SIGSEGV' events.txt
}

@test "an archive replaces an archive, and nothing else" {
    two_threads
    mkdir "it's here"
    hotloop export t.hlt --format otf2 -o "it's here/a b.otf2"
    hotloop export t.hlt --format otf2 -o "it's here/a b.otf2" --thread 2
    assert_equal "$(cd "it's here" && find . -mindepth 1 | LC_ALL=C sort | tr '\n' :)" \
        "./a b:./a b.def:./a b.otf2:./a b/0.def:./a b/0.evt:"
    otf2-print --silent -Werror "it's here/a b.otf2"

    echo precious | tee program "it's here/a b/notes" >mine.def
    assert_refuses 1 "./program, which is taken" export t.hlt --format otf2 -o program.otf2
    assert_refuses 1 "./mine.def, which is taken" export t.hlt --format otf2 -o mine.otf2
    assert_refuses 1 "a b, which is taken" export t.hlt --format otf2 -o "it's here/a b.otf2"
    assert_refuses 1 "cannot write program: Not a directory" export t.hlt --format otf2 -o program
    assert_refuses 2 "name a folder" export t.hlt --format otf2
    assert_equal "$(cat program mine.def "it's here/a b/notes" | xargs)" "precious precious precious"
}

@test "an export that runs out of room leaves the old one, and no litter" {
    hotloop record -o t.hlt -- true
    hotloop export t.hlt --format otf2 -o out --count 1000
    hotloop export t.hlt --format perfetto -o out/t.pftrace --count 1000
    cp -R out before
    for target in 'otf2 -o out' 'otf2 -o new' 'perfetto -o out/t.pftrace'; do
        run -1 bash -c 'trap "" XFSZ; ulimit -f 4; "$0" export t.hlt --format $1' "$HOTLOOP" "$target"
        assert_contains "$output" "cannot write"
        assert_equal "${#lines[@]}" 1
    done
    diff -r before out
    [[ ! -e new ]]
}
