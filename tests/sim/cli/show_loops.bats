#!/usr/bin/env bats
# hotloop show: loops and iterations, their instructions, and signs of unrolling.
# Slow suite: about 7 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../../support/cross
load programs

# build_body COMPILER [FLAGS...]: body.S as ./program, with $outer and $inner at its labels.
build_body() {
    compiler=("$@")
    "$@" -static -nostdlib -Wl,-e,start,-z,noexecstack "$PROGRAMS/body.S" -o program
    outer=$(address_of outer) inner=$(address_of inner)
    cp program labelled
}

address_of() {
    printf '%#x' "0x$(llvm-nm "${2-program}" | awk -v name="$1" '$3 == name { print $1 }')"
}

record_body() {
    build_body gcc "$@"
    [[ $* == *-g* ]] || strip program
    hotloop record -o t.hlt -- ./program
}

# The loop's lines in the assembly source, with each label as its address.
written() {
    local label script=''
    for label in outer even callee; do script+="s/ $label\$/ $(address_of "$label" labelled)/;"; done
    "${compiler[@]}" -E -P -C "$PROGRAMS/body.S" | sed -n 's|^ *\(.*\) /\* loop.*|\1|p' | sed "$script"
}

assert_instructions_are_as_written() {
    assert_equal "$(written | wc -l)" 8
    assert_json '.rows[].instruction // empty' "$(written)" show t.hlt "$outer"
}

line_of() {
    grep -n -F "$1" "$PROGRAMS/body.S" | tail -1 | cut -d: -f1
}

@test "a stripped x86 program reads as its assembly source" {
    for bits in 32 64; do
        record_body -m$bits
        assert_instructions_are_as_written
    done
    assert_contains "$(hotloop show t.hlt "program+$outer" | tr -s ' ' | sed -E 's/% [0-9.]+%/% MISSED/')" \
        "10 taken $outer 90.0% MISSED program jne $outer"
    assert_contains "$(hotloop show t.hlt "$outer" --csv)" "\"xorl \$77, %eax\""
    id=$(hotloop profile t.hlt --json | jq -r --arg head "$inner" '.paths[] | select(.head == $head and .closed).id')
    assert_json '.rows[] | "\(.instruction) \(.kind)"' "decl %ecx null
jne $inner taken" show t.hlt "$id"
}

@test "an imported RISC-V program reads as its assembly source" {
    for target in 32:ilp32 64:lp64; do
        build_body riscv64-unknown-elf-gcc "-march=rv${target%:*}imc" "-mabi=${target#*:}"
        riscv64-unknown-elf-strip program
        timeout 60 "qemu-riscv${target%:*}" -d exec,nochain -D qemu.log ./program
        hotloop import qemu.log --elf program -o t.hlt
        assert_instructions_are_as_written
    done
}

# shellcheck disable=SC2016 # a dollar starts those symbols' names
@test "a recorded AArch64, Arm or Thumb program reads as its assembly source" {
    for machine in aarch64 arm thumb; do
        build_body cross_cc $machine
        llvm-strip --wildcard --keep-symbol='$*' --strip-unneeded program # but for what tells Thumb
        hotloop record -o t.hlt -- ./program
        assert_instructions_are_as_written
    done
}

@test "stripped Arm code is listed as Arm, though the program starts in Thumb" {
    cat >mixed.s <<'END'
    .syntax unified
    .globl _start
    .thumb_func
_start:
    blx count
    .arm
    .type count, %function
count:
    mov r4, #100
1:  tst r4, #1
    beq 2f
    add r5, r5, #3
2:  subs r4, r4, #1
    bne 1b
    mov r0, #0
    mov r7, #1
    svc #0
END
    cross_cc arm -static -nostdlib -s mixed.s -o program
    hotloop record -o t.hlt -- ./program
    local head
    head=$(hotloop loops t.hlt --json | jq -r '.loops[0].head')
    assert_json '[.rows[].instruction | split(" ")[0]] | unique' '["add","beq","bne","subs","tst"]' \
        show t.hlt "$head" --instructions
}

@test "without the disassembler, there is a note and the listing of addresses" {
    record_body
    run --separate-stderr -0 env PATH=/nonexistent "$HOTLOOP" show t.hlt "$outer" --json
    assert_contains "$stderr" "no instructions are listed: cannot run llvm-objdump"
    assert_equal "$(jq -c '[.rows[].instruction] | unique' <<<"$output")" '[null]'
    assert_equal "$(jq -c '[.rows[].kind // empty]' <<<"$output")" '["taken","call","taken"]'
}

@test "a loop has its figures, its nest and its iterations, under each of its names" {
    record_body -g
    for name in "$outer" "program+$outer" "program+$(address_of even)" "$(hotloop loops t.hlt --json | jq -r '.loops[] | select(.depth == 1).where')"; do
        assert_json '[.loop.head, .loop.trips, [.nest[].head], ([.iterations[] | [.outcomes, .count, .share]] | sort)]' \
            "[\"$outer\",10,[\"$outer\",\"$inner\"],[[\"NT\",5,0.5],[\"TT\",5,0.5]]]" show t.hlt "$name"
    done
    assert_json '[.nest[].head, .loop.entries, .loop.trips]' "[\"$outer\",\"$inner\",10,50]" show t.hlt "$inner"
    assert_json '[.rows[].instruction] | unique' '[null]' show t.hlt "$outer"
    assert_json '.rows[] | select(.instruction == "decl %esi").line' "$(line_of 'decl %esi')" \
        show t.hlt "$outer" --instructions
    read -ra hint < <(hotloop loops t.hlt | sed -n 's/.*hotloop show TRACE //p')
    assert_contains "$(hotloop show t.hlt "${hint[@]}")" "It made 50 trips in 10 entries"
}

@test "an iteration has a row for its inner loop, and marks its call" {
    record_body -g
    id=$(hotloop show t.hlt "$outer" --json | jq -r '.iterations[] | select(.outcomes == "NT").id')
    assert_json '.rows[] | select(.kind or .inner_loop) | "\(.kind) \(.inner_loop // .callee // .bias)"' \
        "null $inner
not-taken 0.5
call callee
taken 0.9" show t.hlt "${id:0:8}"
    assert_contains "$(hotloop show t.hlt "$id")" "It ran 5 times: 50.0% of the loop's 10 trips"

    # Of 5 trips, the first belongs to the outer loop's path, and the last takes another.
    id=$(hotloop show t.hlt "$inner" --json | jq -r '.iterations[0].id')
    assert_json .path.count 30 show t.hlt "$id"
    assert_json .iteration.count 50 show t.hlt "$id" --iteration
}

@test "a loop is drawn with its inner loop as one block, and the iteration in the first colour" {
    record_body -g
    id=$(hotloop show t.hlt "$outer" --json | jq -r '.iterations[] | select(.outcomes == "TT").id')
    edges='.edges[] | "\(.label | gsub("^ +| +$"; "")) \(.color | test("D55E00"))"'
    assert_equal "$(hotloop show t.hlt "$id" --dot | dot -Tjson0 | jq -r "$edges" | LC_ALL=C sort | xargs)" \
        "10 true 10 true 5 false N 5 false T 5 true T 9 true"
    run -0 hotloop show t.hlt "$outer" --dot
    assert_contains "$output" "$inner (inner loop)"
    assert_contains "$output" "2 iterations, run 10 times"
}

@test "a name that fits several loops, or none, gets the choices" {
    echo 'volatile int v; int main(void) { for (int i = 0; i < 7; i++) for (int j = 0; j < 9; j++) v++; }' >one.c
    record_source one.c -static -O0
    run -1 hotloop show t.hlt one.c:1
    assert_contains "$output" "2 loops are at one.c:1"
    head=$(grep -o '0x[0-9a-f]* (main at one.c:1, 63 trips' <<<"$output")
    assert_json .loop.entries 7 show t.hlt "${head%% *}"
    assert_refuses 1 "no loop that ran is at one.c:2; that file has 0x" show t.hlt one.c:2
    assert_refuses 1 "no loop that ran is at ne.c:1; 'hotloop loops'" show t.hlt ne.c:1
    assert_refuses 2 "--iteration needs an id" show t.hlt one.c:1 --iteration
}

@test "loops of two libraries that had one address in turn are offered by their libraries" {
    echo 'volatile int v; void spin(int n) { for (int i = 0; i < n; i++) v++; }' >spin.c
    gcc -g -shared -fPIC spin.c -o first.so
    cp first.so second.so
    cat >host.c <<'END'
#include <dlfcn.h>
static void visit(const char *path, int trips)
{
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)(int))dlsym(library, "spin"))(trips);
    dlclose(library);
}
int main(void) { visit("./first.so", 7), visit("./second.so", 9); }
END
    record_source host.c
    run -1 hotloop show t.hlt spin.c:1
    first=$(grep -o 'first.so+0x[0-9a-f]*' <<<"$output")
    second=$(grep -o 'second.so+0x[0-9a-f]*' <<<"$output")
    assert_json .loop.trips 7 show t.hlt "$first"
    assert_json .loop.trips 9 show t.hlt "$second"
}

# The head of the heaviest loop of a function, from loops.json.
head_in() {
    jq -r --arg name "$1" 'first(.loops[] | select(.function == $name)).head' loops.json
}

# signs FUNCTION...: what `show` sees in that loop of each.
signs() {
    local function
    hotloop loops t.hlt --top 0 --json >loops.json
    for function; do
        hotloop show t.hlt "$(head_in "$function")" --json |
            jq -r '.unrolling | if .vector_instruction then "vector" else .copies // "plain" end'
    done | xargs
}

@test "vectorised and unrolled loops are said to be, and plain ones never" {
    record_source "$PROGRAMS/widths.c" -static -O3 -funroll-loops --param max-unroll-times=4
    assert_equal "$(signs add chain)" "vector 4"
    assert_contains "$(hotloop show t.hlt "$(head_in chain)")" "these are the machine's trips"
    mapfile -t chosen < <(builds "gcc -Os" -- "clang -O2 -fno-unroll-loops -fno-vectorize" "gcc -O0" "gcc -O2" "clang -O0")
    for build in "${chosen[@]}"; do
        read -ra words <<<"$build"
        COMPILER=${words[0]} record_source "$PROGRAMS/widths.c" -static "${words[@]:1}" -fno-tree-slp-vectorize
        assert_equal "$build: $(signs add chain macro scalar copy)" "$build: plain plain plain plain plain"
    done
}
