#!/usr/bin/env bats
# hotloop wave, judged by GTKWave and its fst2vcd. Each new configuration costs a build.
# Slow suite: about 60 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../../support/helpers
load ../../../support/loops

# Every optional stage and row at once, with some signals one bit wide.
UNUSUAL=entries=4,ways=2,hash=skewed,key_bits=12,filter_entries=4,weight=instructions,ageing=50

# samples FILE SIGNAL...: a line for each cycle, with its number and their values.
samples() {
    local file=$1
    shift
    if [[ $file == *.fst ]]; then fst2vcd "$file"; else cat "$file"; fi |
        awk -v signals="$*" -f "$BATS_TEST_DIRNAME/sample.awk"
}

# retired FILE SIGNAL...: the same, for the cycles that have a branch.
retired() {
    samples "$1" branch_valid_i "${@:2}" | awk '$2 { $2 = ""; $0 = $0; $1 = $1; print }'
}

# marked SAVE_FILE: the cycle that the cursor is on.
marked() {
    awk '/^\*/ { print $2 / 1000 }' "$1"
}

# on_screen COMMAND...
on_screen() {
    HOME=$PWD NO_AT_BRIDGE=1 timeout 120 xvfb-run --auto-servernum "$@"
}

# assert_shows SAVE_FILE ROW=VALUE...: GTKWave loads every row, and has these at the cursor.
assert_shows() {
    local save=$1
    shift
    on_screen gtkwave --script "$BATS_TEST_DIRNAME/rows.tcl" "$save"
    assert_equal "$(wc -l <rows.txt)" "$(grep -c '^[-+#]' "$save")"
    for row; do grep -Fx -- "$row" rows.txt || assert_equal "$(<rows.txt)" "$row"; done
}

# assert_signals_exist NAME ARGS...: wave misses none, and names only what the waveform holds.
assert_signals_exist() {
    local name=$1
    shift
    run -0 hotloop wave "$@" -o "$name.fst"
    [[ $output != *warning* ]]
    grep -v '^\[treeopen' "$name.gtkw" | grep -o 'TOP\.[^ ]*' | sort -u >named.txt
    (($(wc -l <named.txt) > 20))
    assert_equal "$(samples "$name.fst" | sort -u | comm -13 - named.txt)" ""
}

# plant FILE OLD NEW: makes ./hotloop a copy in which that file has changed.
plant() {
    mkdir -p lib
    cp "$HOTLOOP" .
    cp -r "$BUILD/lib/hotloop" lib
    local text
    text=$(<"lib/hotloop/$1")
    [[ $text == *"$2"* ]]
    echo "${text//"$2"/"$3"}" >"lib/hotloop/$1"
}

id_at() {
    hotloop profile "$1" --top 0 --json | jq -r --arg head "$2" '.paths[] | select(.head == $head).id'
}

@test "the file holds the window's branches in their cycles, and what came before has counted" {
    loop 0x100 5000 | import_text t.hlt
    hotloop wave t.hlt --from 3000 --count 3 -o w.fst
    assert_equal "$(retired w.fst u_notes.branch branch_pc_i branch_next_i branch_kind_i)" \
        $'30010 3000 264 256 0\n30020 3001 264 256 0\n30030 3002 264 256 0'
    assert_equal "$(samples w.fst clk_i | head -n 1)" "30010 1"
    # Branch 0 only opens a path, so branch n finds the count at n - 1.
    samples w.fst 'u_back.u_table.g_way[0].u_way.'{writes_o,u_held_count.value_o} >counts.txt
    assert_equal "$(awk '$2 { print $3 }' counts.txt | xargs)" "2999 3000 3001"
}

@test "VCD holds the same as FST" {
    hotloop record -o t.hlt -- true
    hotloop wave t.hlt --from 5000 --count 200 -o w.fst
    hotloop wave t.hlt --from 5000 --count 200 -o v.vcd
    diff <(fst2vcd w.fst | sed '1,/^.version/d') <(sed '1,/^.version/d' v.vcd)
    diff <(retired v.vcd branch_pc_i | cut -d ' ' -f 2) \
        <(hotloop dump t.hlt --skip-branches 5000 --count-branches 200 |
            awk '!/^#/ { print $2 }' | xargs printf '%d\n')
    assert_shows v.gtkw "number=5000"
}

# At ipc=4, the one lane gets only 8 of the first loop's 32 branches.
@test "a whole run ends when detect says, at any ipc" {
    { loop 0x100 30 1 && loop 0x200 30 7 | head -n -1; } | import_text t.hlt
    local -A shown=([0.5]=63 [4]=39)
    for ipc in 0.5 4; do
        hotloop wave t.hlt --set ipc=$ipc -o w.fst
        assert_equal "$(retired w.fst | wc -l)" "${shown[$ipc]}"
        assert_json .model.cycles "$(samples w.fst idle_o | awk '!$2 { last = $1 } END { print last }')" \
            detect t.hlt --set ipc=$ipc
    done
}

# An iteration's three branches are the last three of its 8 instructions.
@test "with several lanes, each branch is shown in its own, and the run ends when detect says" {
    full_only
    crowded_loop 0x100 20 | import_text t.hlt
    assert_signals_exist w t.hlt --preset wide
    assert_equal "$(retired w.fst u_notes.branch 'u_notes.g_lane['{1,2,3}'].pc' | head -n 2 | xargs)" \
        "2 0 261 262 263 4 3 261 262 263"
    assert_json .model.cycles "$(samples w.fst idle_o | awk '!$2 { last = $1 } END { print last }')" \
        detect t.hlt --preset wide
    assert_shows w.gtkw "lane 2 kind=not-taken" "lane 3 kind=taken"
}

@test "--at drop finds a branch that has no lane, and the waveform leaves it out" {
    { loop 0x100 8 8 && crowded_loop 0x200 2; } | import_text t.hlt
    run -0 hotloop wave t.hlt --set ipc=2 --at drop -o w.fst
    assert_contains "$output" "branch 12,"
    assert_equal "$(retired w.fst u_notes.branch | awk '$2 >= 10 { print $2 }' | xargs)" "10 11 13 14 16 17 19"
}

@test "a long pause between branches takes little room" {
    loop 0x100 3 2000000000 | import_text t.hlt
    hotloop wave t.hlt -o w.fst
    assert_equal "$(retired w.fst | xargs)" "$(seq 2000000000 2000000000 10000000000 | xargs)"
    (($(samples w.fst clk_i | wc -l) < 6000))
}

@test "the detector can start late and see one thread, and branches keep their numbers" {
    for _ in 1 2 3 4; do printf '%s\n' "1 0x108 taken 0x100 1" "2 0x208 taken 0x200 1"; done |
        import_text t.hlt
    hotloop wave t.hlt --count 3 -o w.fst
    assert_equal "$(retired w.fst u_notes.{branch,thread} flush_i | xargs)" "1 0 1 1 2 1 2 1 3 2 1 1"
    hotloop wave t.hlt --skip-branches 2 --thread 2 -o w.fst
    assert_equal "$(retired w.fst u_notes.{branch,thread} flush_i | xargs)" "1 3 2 1 2 5 2 0 3 7 2 0"
}

@test "every signal that the save file should show exists, in plain and unusual RTL" {
    full_only
    loop 0x100 100 | import_text t.hlt
    assert_signals_exist plain t.hlt
    run -1 grep -e '^-Filter' -e 'short key' plain.gtkw
    assert_signals_exist unusual t.hlt --set $UNUSUAL
    assert_shows unusual.gtkw "Filter=" "insns=10" "kind=taken"
}

@test "the save file's signals exist at extreme sizes, and a missing one is reported" {
    full_only
    loop 0x100 100 | import_text t.hlt
    for keys in entries=1,ways=1,stack_depth=1,queue_depth=1 update_cycles=4,entries=64,ways=32 \
        address_bits=64,signature_bits=64 address_bits=7,signature_bits=2; do
        assert_signals_exist other t.hlt --set $keys --at "admit:$(id_at t.hlt 0x100)"
        assert_shows other.gtkw "head=0x100" "outcomes=-"
    done
    for preset in tiny large; do assert_signals_exist other t.hlt --preset $preset; done

    plant rtl/hl_queue.sv used_q filled_q
    run -0 ./hotloop wave t.hlt -o w.fst
    assert_contains "$output" "no signal u_back.g_queue.u_queue.used_q"
    run -1 grep waiting w.gtkw
}

@test "GTKWave shows names for numbers, even when the folder has moved" {
    cat >p.c <<'C'
volatile int sink;
void spin(void)
{
    for (int i = 0; i < 50; i++) sink = i;
}
int main(void) { spin(); }
C
    cc -g -O0 p.c -o p
    hotloop record -o t.hlt -- ./p
    mkdir made
    hotloop wave t.hlt --at spin --count 20 -o "made/it's {a} \"wave\".fst"
    mv made "other place"
    assert_shows "other place/it's {a} \"wave\".gtkw" "kind=call" "function=main" "pc=p.c:6" "next=p.c:3"
    assert_equal "$(retired other*/*.fst branch_kind_i | sed -n '11s/.* //p')" 4

    call=$(sed -n 's/^number=//p' rows.txt)
    hotloop wave t.hlt --from $((call + 20)) -o w.fst
    assert_shows w.gtkw "kind=taken" "function=spin" "head=p.c:4 in spin" "outcomes=T"
    run -1 grep -rF "$PWD" w.gtkw w.filters
}

@test "--at finds a path's first admission and first eviction" {
    # With 64 sets, these heads meet in one. Four fill it; the fifth replaces the least, in way 1.
    { loop 0x41 9 && loop 0x82 1 && loop 0xc3 9 && loop 0x104 9 && loop 0x145 99; } | import_text t.hlt
    hotloop wave t.hlt --at "admit:$(id_at t.hlt 0xc3 | cut -c 1-6)" --count 4 -o w.fst
    assert_equal "$(retired w.fst u_notes.branch | xargs)" "140 13 150 14 160 15 170 16"
    assert_equal "$(marked w.gtkw)" 160

    hotloop wave t.hlt --at "evict:$(id_at t.hlt 0x82)" -o w.fst
    samples w.fst 'u_back.u_table.g_way[1].u_way.'{writes_o,hit_o} | awk '$2 && !$3 { print $1 }' >taken.txt
    assert_equal "$(wc -l <taken.txt)" 2
    delay=$(($(tail -n 1 taken.txt) - $(marked w.gtkw)))
    ((delay > 0 && delay < 10))
    assert_refuses 1 "is never evicted" wave t.hlt --at "evict:$(id_at t.hlt 0x41)" -o w.fst
}

@test "--at finds the branch that cuts a path, in the middle of a run" {
    full_only
    printf '1 %s 1\n' '0x90 call 0x100' '0x100 not-taken 0x102' '0x104 taken 0x108' '0x10c not-taken 0x10e' \
        '0x110 ret 0x94' | import_text t.hlt
    local id
    id=$(hotloop profile t.hlt --scope all --cut 3 --json | jq -r '.paths[] | select(.outcomes == "NT").id')
    hotloop wave t.hlt --set scope=all,cut_paths=true,signature_bits=3 --at "admit:$id" -o w.fst
    assert_equal "$(retired w.fst u_notes.branch | awk -v at="$(marked w.gtkw)" '$1 == at { print $2 }')" 2
}

@test "--at drop finds the first path that a halving costs" {
    loop 0x100 70000 1 | import_text t.hlt
    hotloop wave t.hlt --at drop -o w.fst
    samples w.fst dropped_o u_back.u_table.sweeping | awk '$2' | head -n 1 >first.txt
    # A path is finished 2 cycles after its latch, and its drop is told in the next.
    assert_equal "$(<first.txt)" "$(($(marked w.gtkw) + 3)) 1 1"
}

@test "faulty RTL is shown where it parts from the model" {
    full_only
    loop 0x100 3000 1 | import_text t.hlt
    assert_refuses 1 "no path is dropped" wave t.hlt --at drop -o w.fst
    run -1 hotloop wave t.hlt --at mismatch -o w.fst
    assert_contains "$output" "model and RTL agree"
    plant cosim/stepper.h "lane, branch.pc)" "lane, branch.cycle == 2002 ? 0 : branch.pc)"
    run -0 ./hotloop wave t.hlt --at mismatch -o w.fst
    assert_contains "$output" "first mismatch: branch 2001,"
    assert_equal "$(marked w.gtkw)" 2002
}

@test "RTL that hangs is shown up to where it hangs" {
    full_only
    loop 0x100 30 | import_text t.hlt
    plant rtl/hl_detector.sv "&& back_idle" "&& back_idle && branch_kind_i != hl_pkg::KindRet"
    run -1 ./hotloop wave t.hlt -o w.fst
    assert_contains "$output" "stopped responding; the waveform ends there"
    assert_equal "$(retired w.fst | wc -l)" 32
}

@test "Ctrl-C leaves a readable file" {
    loop 0x100 1000000 100 | import_text t.hlt
    env --default-signal=INT "$HOTLOOP" wave t.hlt --count 1M -o w.fst 2>messages.txt &
    for _ in $(seq 3000); do
        [[ $(readlink /proc/$!/fd/*) == *draft.fst* ]] && break
        sleep 0.05
    done
    kill -INT $!
    wait $! || assert_equal $? 130
    last=$(sed -n 's/.*interrupted; wrote.*branches 0 to \([0-9]*\),.*/\1/p' messages.txt)
    ((last < 999999))
    assert_equal "$(retired w.fst u_notes.branch | tail -n 1)" "$((100 * (last + 1))) $last"
    [[ -s w.gtkw && -s w.filters/kinds.txt ]]
}

@test "a full disk gets one line, and leaves the old file" {
    loop 0x100 3000 | import_text t.hlt
    hotloop wave t.hlt --count 3000 -o w.fst
    cp w.fst old.fst
    trap '' XFSZ
    ulimit -f $(($(stat -c %s w.fst) / 1024 - 1))
    if [[ -d $(verilator --getenv VERILATOR_ROOT)/include/fstcpp ]]; then
        assert_refuses 134 FST_CHECK wave t.hlt --count 3000 -o w.fst # that writer aborts
    else
        assert_refuses 1 "is that disk full?" wave t.hlt --count 3000 -o w.fst
    fi
    cmp w.fst old.fst
}

@test "--open starts GTKWave on both files" {
    loop 0x100 9 | import_text t.hlt
    mkdir bin
    printf '#!/bin/sh\nexec %s --script "%s" "$@"\n' "$(command -v gtkwave)" \
        "$BATS_TEST_DIRNAME/rows.tcl" >bin/gtkwave
    chmod +x bin/gtkwave
    PATH=$PWD/bin:$PATH on_screen "$HOTLOOP" wave t.hlt --from 7 --output=-w.fst --open
    grep -Fx number=7 rows.txt
}

@test "each mistake gets one line, and leaves the old file" {
    loop 0x100 9 | import_text t.hlt
    hotloop wave t.hlt -o w.fst
    cp w.fst old.fst
    assert_refuses 2 "name the waveform" wave t.hlt
    assert_refuses 2 "must end in .fst or .vcd" wave t.hlt -o w.lxt
    assert_refuses 2 "not with both" wave t.hlt -o w.fst --from 0 --at drop
    assert_refuses 2 "say which path" wave t.hlt -o w.fst --at admit
    assert_refuses 2 "is not a path's id" wave t.hlt -o w.fst --at evict:xyz
    assert_refuses 2 "only in the model" wave t.hlt -o w.fst --set policy=lru
    assert_refuses 1 "no path's id starts with 0000" wave t.hlt -o w.fst --at admit:0000
    assert_refuses 1 "a function 'drop'" wave t.hlt -o w.fst --at function:drop
    assert_refuses 1 "a function 'admit::run'" wave t.hlt -o w.fst --at admit::run
    assert_refuses 1 "has 11 branches" wave t.hlt -o w.fst --from 11
    assert_refuses 2 "before the detector's start" wave t.hlt -o w.fst --from 3 --skip-branches 5
    assert_refuses 1 "cannot write none/w.fst" wave t.hlt -o none/w.fst
    assert_refuses 1 "not a hotloop trace" wave old.fst -o w.fst
    cp t.hlt t.gtkw
    assert_refuses 2 "would destroy" wave t.gtkw -o t.fst
    echo '[*] my own rows' >mine.gtkw
    assert_refuses 1 "mine.gtkw was not written by wave" wave t.hlt -o mine.fst
    assert_equal "$(<mine.gtkw)" '[*] my own rows'
    run -1 env PATH=/nonexistent "$HOTLOOP" wave t.hlt -o w.fst --open
    assert_contains "$output" "install the package gtkwave"
    DISPLAY='' GDK_BACKEND=x11 assert_refuses 1 "cannot open a display" wave t.hlt -o w.fst --open
    cmp w.fst old.fst
}
