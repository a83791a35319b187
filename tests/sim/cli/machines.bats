#!/usr/bin/env bats
# loops, show and decode, on programs for AArch64, Arm, Thumb and RISC-V.

load ../../support/helpers
load ../../support/cross
load programs

# It never replaces an entry or loses a frame, so it holds every path with its true count.
AMPLE=entries=65536,ways=16,counter_bits=40,stack_depth=1024,return_bits=32,address_bits=32
PLAIN=(-g -fno-unroll-loops -fno-tree-vectorize)
MACHINES=(aarch64 arm thumb riscv64)

# record_on MACHINE SOURCE [FLAGS...]: builds ./program with $COMPILER, or clang, and records t.hlt.
record_on() {
    echo "$* ${COMPILER-}"
    "${COMPILER:-cross_cc}" "$1" "$PROGRAMS/$2" "${@:3}" -o program
    hotloop record -q -o t.hlt -- ./program
}

# decode_and_spell SCOPE: the paths from the code alone in `decoded`, and from the trace in `spelt`.
decode_and_spell() {
    local facts='[.id, .head, .latch, .outcomes]'
    hotloop detect t.hlt --set "$AMPLE,scope=$1,cut_paths=true" --dump t.dump >/dev/null
    hotloop decode t.dump --elf program --top 0 --list 0 --json >decoded.json
    jq -c ".paths[] | select(.id) | $facts + [.estimate]" decoded.json | sort >decoded
    hotloop profile t.hlt --scope "$1" --cut 16 --top 0 --json | jq -c ".paths[] | $facts + [.count]" | sort >spelt
    test -s spelt
}

@test "loops have their source's counts, routes and lines" {
    for machine in "${MACHINES[@]}"; do
        record_on "$machine" routes.c -O2 "${PLAIN[@]}"
        assert_json '.loops[] | [.entries, .trips, .top_one]' '[50,20000,0.75]' loops t.hlt --function sift
        id=$(hotloop show t.hlt routes.c:12 --json | jq -r '.iterations[1].id')
        assert_json '[.iteration.count, (.rows[] | select(.callee) | .callee, .line)]' '[5000,"note",14]' \
            show t.hlt "$id" --iteration
    done
}

@test "calls and returns that have a condition are decoded, taken or skipped" {
    for machine in arm thumb; do
        record_on $machine conditions.S -static -nostdlib
        decode_and_spell loops
        diff spelt decoded
        # The call, the branch, and the return. A call that is made leaves no outcome.
        assert_equal "$(jq -sc 'map(.[3:]) | sort' decoded)" '[["NN",19],["NNN",10],["NTN",9]]'
        # A call with a condition is no route of its own, but what it runs is.
        assert_json '.loops[] | [.entries, .trips, .top_one, .top_one_with_calls]' '[1,40,0.75,0.5]' loops t.hlt
    done
}

# Only where Arm's conditions leave two routes with one signature may an entry stay unnamed.
@test "every path of a program and its C library is decoded from the code alone" {
    mapfile -t compilers < <(builds cross_cc -- cross_gcc)
    mapfile -t machines < <(builds aarch64 thumb -- arm riscv64)
    for machine in "${machines[@]}"; do
        for compiler in "${compilers[@]}"; do
            COMPILER=$compiler record_on "$machine" routes.c -O2 -static "${PLAIN[@]}"
            decode_and_spell all
            assert_equal "$(comm -13 spelt decoded)" ""
            assert_equal "$(jq -c '[.paths[].known] - ["path", "ambiguous"]' decoded.json)" '[]'
            case $machine in
            arm | thumb) (($(wc -l <decoded) * 10 >= $(wc -l <spelt) * 9)) ;;
            *) diff spelt decoded ;;
            esac
        done
    done
}

@test "a loop of Neon instructions is said to be vectorised, and a plain one is not" {
    full_only
    for machine in aarch64 thumb; do
        record_on $machine widths.c -O2 -g -mfpu=neon -fno-unroll-loops -lm
        for expected in add:true chain:false; do
            head=$(hotloop loops t.hlt --function "${expected%:*}" --json | jq -r '.loops[0].head')
            assert_json '.unrolling.vector_instruction != null' "${expected#*:}" show t.hlt "$head"
        done
    done
}
