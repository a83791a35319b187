#!/usr/bin/env bats
# An imported trace may number its threads as the operating system did.

load ../../support/helpers
load ../../support/loops
load programs

# trace_on FILE THREAD...: each thread in turn runs a loop, the first for 30 instructions, the
# second for 40, and so on.
trace_on() {
    local file=$1 thread trips=0
    shift
    for thread; do
        trips=$((trips + 1))
        loop 0x1000 $trips | sed "s/^1/$thread/"
    done | import_text "$file"
}

# peak_in FOLDER ARGS...: in kB.
peak_in() {
    (cd "$1" && command time -f %M -o peak "$HOTLOOP" "${@:2}" >/dev/null && cat peak)
}

# A table of single bytes by thread number would take 3,800 kB.
@test "a thread's number costs no command any memory" {
    mkdir low high
    trace_on low/t.hlt 1
    trace_on high/t.hlt 3900000
    for folder in low high; do hotloop dump $folder/t.hlt >$folder/dump.txt; done
    id=$(hotloop profile low/t.hlt --json | jq -r '.paths[0].id')
    while read -ra command; do
        low=$(peak_in low "${command[@]}")
        for _ in {1..20}; do # the peak of `report` depends on which of its tasks overlap
            high=$(peak_in high "${command[@]}")
            ((high >= low + 3000)) || break
        done
        echo "${command[*]}: $low kB, $high kB"
        ((high < low + 3000))
    done <<END
import dump.txt -o again.hlt
info t.hlt
dump t.hlt
profile t.hlt
show t.hlt $id
loops t.hlt
calltree t.hlt
diff t.hlt t.hlt
detect t.hlt
explain t.hlt
diagnose t.hlt
report t.hlt -o t.html
sweep t.hlt --db t.db
tune t.hlt --max-bits 4000
export t.hlt --format callgrind -o t.out
export t.hlt --format perfetto -o t.pftrace
export t.hlt --format otf2 -o t-otf2
END
}

@test "threads keep their numbers, and are listed in their order" {
    trace_on t.hlt 3900000 7 500
    assert_json '[.per_thread[] | [.thread, .instructions]]' '[[7,40],[500,50],[3900000,30]]' \
        info t.hlt
    assert_json '[.nodes[] | select(.depth == 0) | [.thread, .inclusive]]' \
        '[[7,40],[500,50],[3900000,30]]' calltree t.hlt
    assert_equal "$(hotloop export t.hlt --format callgrind | grep -o 'thread [0-9]*' | sort | xargs)" \
        "thread 3900000 thread 500 thread 7"
    hotloop export t.hlt --format otf2 -o otf2
    assert_equal "$(otf2-print -G otf2/traces.otf2 | grep '^LOCATION ' | grep -o 'thread [0-9]*' | xargs)" \
        "thread 7 thread 500 thread 3900000"
}
