#!/usr/bin/env bats
# races -- PROGRAM, with the real Helgrind and DRD.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../../support/helpers
load races

EXAMPLES=$ROOT/traces/workloads/threads
RACY=$BATS_FILE_TMPDIR/racy

setup_file() {
    cc -g -O1 -D_GNU_SOURCE -pthread "$PROGRAMS/racy.c" -o "$RACY"
}

@test "the two planted races of the readers and writers are found by line, and none in the twin" {
    make -s -f "$EXAMPLES/Makefile" readers_writers readers_writers-mended
    one=$(line_of 'race 1' "$EXAMPLES/readers_writers.c") two=$(line_of 'race 2' "$EXAMPLES/readers_writers.c")
    assert_json '[.races[] | [.variable, .doubtful, .accesses[].line]] | sort' \
        "[[\"total_read\",false,$two,$two],[\"total_written\",false,$one,$one]]" races ./readers_writers
    run -0 --separate-stderr quickly --check -- ./readers_writers-mended
    assert_equal "${lines[-1]}$stderr" "Helgrind found no races in this run."
    assert_equal "$(quickly --tool drd --json ./readers_writers | jq -c '[.races[].accesses[0].line] | sort')" "[$one,$two]"
}

@test "DRD finds no race in the mended readers and writers" {
    full_only
    make -s -f "$EXAMPLES/Makefile" readers_writers-mended
    quickly --tool drd --check ./readers_writers-mended
}

@test "races are named, an atomic is doubtful, and the program's output and status stay apart" {
    run -0 --separate-stderr hotloop races --json --save 'a b.xml' -- "$RACY" race fail
    assert_equal "$stderr" $'the program\'s own output\nhotloop: warning: the program exited with status 3'
    assert_equal "$(jq -c '[.complete, .exit_status]' <<<"$output")" '[true,3]'
    assert_equal "$(jq -r '[.races[] | select(.doubtful | not) | "\(.variable) \(.accesses[1].line)"] | sort[]' <<<"$output")" \
        "cells[] $(line_of cells)
copy $(line_of copy)
counter $(line_of counter)
the block from race (racy.c:$(line_of allocation)) $(line_of block)"
    assert_equal "$(jq -c '[.races[] | select(.doubtful) | [.variable, (.doubt | test("atomic"))]] | unique' <<<"$output")" '[["flag",true]]'
    assert_equal "$(hotloop races --from 'a b.xml' --json | jq .races)" "$(jq .races <<<"$output")"
}

@test "a race's suppression hides it, and no other race of the same function" {
    for tool in helgrind $(! is_full || echo drd); do
        quickly --tool "$tool" --json "$RACY" race >all.json
        jq -r --argjson line "$(line_of counter)" '.races[] | select(.accesses[0].line == $line).suppression' all.json >'one %p.supp'
        quickly --tool "$tool" --json --suppressions 'one %p.supp' "$RACY" race >rest.json
        assert_equal "$(jq -cs '[.[] | [.races[].accesses[0].line]] | .[0] - .[1]' all.json rest.json)" "[$(line_of counter)]"
    done
    quickly --print-suppressions "$RACY" race >all.supp
    quickly --check --suppressions all.supp "$RACY" race
}

@test "races are found in a forked child, though it goes on to exec" {
    mkdir '100%p'
    TMPDIR=$PWD/100%p quickly --json "$RACY" fork race exec >found.json
    assert_equal "$(jq -c '[.complete, any(.races[]; .variable == "counter")]' found.json)" '[true,true]'
    rmdir '100%p'
}

@test "a run that is interrupted is incomplete, and keeps its races" {
    "$HOTLOOP" races --valgrind-option --read-var-info=no --json "$RACY" race hang >found.json 3>&- &
    until [[ -e hanging ]]; do
        kill -0 $!
        sleep 0.1
    done
    kill $!
    wait $! || status=$?
    assert_equal "$status" 1
    assert_equal "$(jq -c '[.complete, .exit_status, (.races | length >= 4)]' found.json)" '[false,null,true]'
}

@test "a program that never started, or that failed, is not said to have no races" {
    echo 'int f(void) { return 0; }' | cc -shared -xc - -o libgone.so
    echo 'int f(void); int main(void) { return f(); }' | cc -xc - -L. -lgone -o unloadable
    run -1 --separate-stderr quickly --db r.db ./unloadable
    assert_equal "$output" "Incomplete: a program could not be started (status 127). Races may be missing."
    run -0 --separate-stderr quickly --db r.db false
    assert_equal "$output" "Helgrind found no races before the program failed."
    assert_equal "$(sqlite3 r.db 'SELECT complete, exit_status FROM race_checks ORDER BY id')" $'0|127\n1|1'
    run --separate-stderr hotloop diagnose r.db --json
    assert_equal "$(jq -r '.complete, .notes[].note' <<<"$output")" "false
The check of ./unloadable for races is incomplete: a program could not be started (status 127).
false failed with status 1 when it was checked, so races may be missing."
}

@test "a member is named from split DWARF, and a program in /library is the user's own" {
    cat >bank.c <<'EOF'
#include <pthread.h>
#include <string.h>
struct { long balance; char owner[64]; } bank;
static void *name(void *text) { return strcpy(bank.owner, text); }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, name, "one");
    name("two");
    return pthread_join(thread, NULL);
}
EOF
    cc -g -gdwarf-4 -gsplit-dwarf -pthread bank.c -o bank
    quickly --save bank.xml ./bank
    assert_json '[.races[].variable] | unique' '["bank.owner"]' races --from bank.xml
    sed "s|$(pwd -P)|/library|" bank.xml >library.xml
    assert_json '[.races[].accesses[] | [.module, .function, .line]] | unique' \
        '[["/library/bank","name",4]]' races --from library.xml
}

@test "all that is seen in a correct OpenMP program is doubtful, but a race in a region is sure" {
    cc -g -O1 -fopenmp "$PROGRAMS/region.c" -o region
    export OMP_WAIT_POLICY=passive
    quickly --json --check ./region >found.json
    assert_equal "$(jq -c '[.races[].doubt | test("OpenMP|atomic")] | unique' found.json)" '[true]'
    for tool in helgrind drd; do
        assert_equal "$(quickly --tool "$tool" --json ./region racy | jq -c '[.races[] | select(.doubtful | not).accesses[0].line]')" \
            "[$(line_of racy "$PROGRAMS/region.c")]"
    done
}

@test "XML from a plain Valgrind, which knows nothing of OpenMP, has only doubtful races" {
    cc -g -O1 -fopenmp "$PROGRAMS/region.c" -o region
    OMP_WAIT_POLICY=passive valgrind --tool=helgrind --fair-sched=yes --read-inline-info=no --xml=yes --xml-file=plain.xml ./region
    assert_json '[any(.races[]; .variable == "guarded"), all(.races[]; .doubtful)]' '[true,true]' races --from plain.xml
}

@test "what cannot be checked is refused in one line" {
    cc -static -D_GNU_SOURCE -pthread "$PROGRAMS/racy.c" -o static
    assert_refuses 1 "statically linked, so its locks are not observable" races ./static
    assert_refuses 1 "nothing: command not found" races nothing
    assert_refuses 1 "none.supp: cannot open" races --suppressions none.supp true
    echo nonsense >bad.supp
    assert_refuses 1 "bad.supp" races --valgrind-option --read-var-info=no --suppressions bad.supp true
}

@test "clang's DWARF 5 either works or is explained" {
    echo 'int f(int x) { return x - 1; }' >f.c
    echo 'int f(int); int main(void) { return f(1); }' >main.c
    clang -g -gdwarf-5 -O1 main.c f.c -o five
    if [[ $(valgrind --version) == valgrind-3.1* ]]; then
        assert_contains "$(quickly ./five 2>&1)" "compile with -gdwarf-4"
    else
        quickly --check ./five
    fi
}

@test "saving replaces the files of the check that had the name, and no others" {
    echo mine >run.1.xml
    quickly --save run.xml -- sh -c ': & wait'
    assert_equal "$(echo run*.xml) $(cat run.1.xml)" "run.1.xml run.2.xml run.xml mine"
    xmllint --noout run.xml run.2.xml
    sed '2s/ -->/0 -->/' run.2.xml >run.3.xml # as from another check
    quickly --save run.xml -- true
    assert_equal "$(echo run*.xml) $(cat run.1.xml)" "run.1.xml run.3.xml run.xml mine"
}
