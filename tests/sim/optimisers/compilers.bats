#!/usr/bin/env bats
# export --format llvm and gcc, read by the real compilers; and what all three formats share.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../../support/cross
load optimisers

sanitize_if_full
FOR_CLANG=(-O2 -g -fdebug-info-for-profiling)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    clang "${FOR_CLANG[@]}" "$SKEWED" -o skewed
    record ./skewed
    TRACED=$PWD/t.hlt PROGRAM=$PWD/skewed
    export TRACED PROGRAM
}

# Gives each line of a profile with all that it lies in, as LLVM's own reader understands it:
# "work/3:choose/3 7000 often:7000". A function's entries are its line "entries".
flatten() {
    llvm-profdata merge --sample --text "$1" -o - | awk '
        { depth = match($0, /[^ ]/) - 1; sub(/:$/, "", $1) }
        !depth { split($1, parts, ":"); print (within[0] = parts[1]) "/entries", parts[3]; next }
        $2 !~ /^[0-9]+$/ { sub(/:[0-9]+$/, "", $2); within[depth] = within[depth - 1] "/" $1 ":" $2; next }
        { $1 = within[depth - 1] "/" $1; print }' | sort
}

# lines ARGS...: the flattened export.
lines() {
    hotloop export "$@" --format llvm -o lines.prof 2>lines.log && flatten lines.prof
}

# assert_known_counts LINES: of 8,000 rounds, from reading skewed.c.
assert_known_counts() {
    local expected
    for expected in 'work/entries 1' 'dispatch/entries 8000' 'often/entries 13000' 'seldom/entries 3000' \
        'work/3:choose/3 7000 often:7000' 'work/3:choose/5 1000 seldom:1000' 'work/7 0'; do
        grep -qxF "$expected" <<<"$1" || assert_contains "$1" "$expected."
    done
    [[ $1 != *never/* ]]
}

@test "llvm has each line's count, within its inlined calls, and the targets of calls" {
    found=$(lines "$TRACED")
    assert_known_counts "$found"
    assert_contains "$found" 'work/5 8000 often:6000 seldom:2000'
    assert_contains "$found" 'work/9 80'
    assert_equal "$(cat lines.log)" "hotloop: a profile of $PROGRAM, from 1 process"
}

# by_profgen PROGRAM: what LLVM's converter makes of the ranges and branches in t.hlt's text.
by_profgen() {
    hotloop dump t.hlt | python3 -c '
import collections, sys
ranges, branches, start, base = collections.Counter(), collections.Counter(), 0, int(sys.argv[1], 16)
for _, pc, kind, to, _ in (line.split() for line in sys.stdin if line[0] != "#"):
    if kind != "not-taken":
        pc, to = int(pc, 16) - base, int(to, 16) - base
        if 0 < pc < 1 << 20:
            ranges["%x-%x" % (start, pc)] += 1
        if 0 < to < 1 << 20:
            branches["%x->%x" % (pc if 0 < pc < 1 << 20 else 0, to)] += 1
        start = to
for counts in ranges, branches:
    print(len(counts), *("%s:%d" % each for each in counts.items()), sep="\n")
' "$(readelf -lW "$1" | awk '$1 == "LOAD" && / R E / { print $3 }')" >ranges
    llvm-profgen-14 --binary "$1" --unsymbolized-profile ranges --format text -o profgen.prof
    flatten profgen.prof | grep -v '/6[0-9]\{4\}[ .]' # its rows for code of line 0
}

@test "llvm has the counts that llvm-profgen finds, in unrolled and vectorised C++ too" {
    clang++ "${FOR_CLANG[@]}" -no-pie "$BATS_TEST_DIRNAME/thrower.cpp" -o program
    record ./program
    by_profgen program >expected
    grep -q '/.*:_Z.*/.*:_Z.*/' expected # inlined two deep
    lines t.hlt | diff expected -
}

@test "clang weighs its branches by the profile, and the program takes fewer" {
    hotloop export "$TRACED" --format llvm -o t.prof
    clang "${FOR_CLANG[@]}" -Werror -fprofile-sample-use=t.prof "$SKEWED" -S -emit-llvm -o - >code.ll
    grep '"branch_weights", i32 \(1001, i32 7001\|7001, i32 1001\)' code.ll # it adds one to each
    clang "${FOR_CLANG[@]}" -fprofile-sample-use=t.prof "$SKEWED" -o better
    (($(taken ./better) < $(taken "$PROGRAM") - 4000))
}

@test "gcc finds the source's probabilities in its profile, and the program takes fewer branches" {
    gcc -O2 -g "$SKEWED" -o plain
    record ./plain
    hotloop export t.hlt --format gcc -o t.afdo
    gcc -O2 -Werror -fauto-profile=t.afdo -fdump-ipa-afdo=dump "$SKEWED" -o better
    assert_equal "$(sed -n '/^int work/,/^}/p' dump | grep -oP '^    goto .*\[\K[\d.]+' | head -n 6 | xargs)" \
        "87.50 12.50 100.00 0.00 1.00 99.00"
    (($(taken ./better) < $(taken ./plain) - 4000))
}

@test "gcc finds its own counts for local C++ functions of one short name, and for a constructor" {
    cat >local.cpp <<'END'
namespace {
volatile int sink;
struct quarter { __attribute__((noinline)) static void f(int i) {
    if (i % 4)
        sink = 1;
} };
struct tenth { __attribute__((noinline)) static void f(int i) {
    if (i % 10)
        sink = 2;
} };
struct fifth { __attribute__((noipa)) fifth(int i) {
    if (i % 5)
        sink = 3;
} };
}
int main() { for (volatile int i = 0; i < 1000; i = i + 1) quarter::f(i), tenth::f(i), fifth{i}; }
END
    g++ -O2 -g local.cpp -o program
    record ./program
    hotloop export t.hlt --format gcc -o t.afdo
    g++ -O2 -Werror -fauto-profile=t.afdo -fdump-ipa-afdo=dump -c local.cpp
    assert_equal "$(sed -n '/^void .*::f[a-z]* /,/^}/p' dump | grep -oP '^    goto .*\[\K[\d.]+' | sort -n | xargs)" \
        "10.00 20.00 25.00 75.00 80.00 90.00"
}

@test "a lambda's lines count from its own first line, whether g++ inlined it or not" {
    cat >lambda.cpp <<'END'
volatile int sink;
int main() {
    auto test = [](int i) ATTRIBUTE {
        if (i % 10)
            sink = 1;
    };
    for (volatile int i = 0; i < 1000; i = i + 1) test(i);
}
END
    for attribute in always_inline noipa; do
        g++ -O2 -g "-DATTRIBUTE=__attribute__(($attribute))" lambda.cpp -o program
        record ./program
        lines t.hlt | grep -E '(operator\(\)|_clEi)/2 900$'
    done
    hotloop export t.hlt --format gcc -o t.afdo
    g++ -O2 '-DATTRIBUTE=__attribute__((noipa))' -fauto-profile=t.afdo -fdump-ipa-afdo=dump -c lambda.cpp
    sed -n '/^void .*operator() /,/^}/p' dump | grep -F '[90.00%]'
}

@test "static functions of one name in two files get the flag that tells them apart" {
    step='static __attribute__((noinline)) int step(int n) { return n > 1 ? n / 3 : n; }'
    printf '%s\nint other(int n) { return step(n) - 1; }\n' "$step" >a.c
    printf 'int other(int);\n%s\nint main(int n, char **v) { return step(n) * other(n); }\n' "$step" >b.c
    clang "${FOR_CLANG[@]}" a.c b.c -o program
    record ./program
    assert_contains "$(lines t.hlt)" "step/entries 2"
    grep 'such as step, .* -funique-internal-linkage-names' lines.log
    clang "${FOR_CLANG[@]}" -funique-internal-linkage-names a.c b.c -o program
    record ./program
    assert_equal "$(lines t.hlt | grep -c 'step.*/entries 1$')" 2
    run -1 grep 'one name' lines.log
}

@test "llvm is written for machines that llvm-profgen does not take" {
    machines=(aarch64)
    ! is_full || machines+=(arm thumb riscv64)
    for machine in "${machines[@]}"; do
        cross_cc "$machine" "${FOR_CLANG[@]}" -mno-relax "$SKEWED" -o program
        record ./program
        assert_known_counts "$(lines t.hlt)"
    done
}

@test "--module takes a library, by any of its names, and debug files may lie apart" {
    build_library clang "${FOR_CLANG[@]}" -gsplit-dwarf
    record ./user
    for name in libskewed libskewed.so.1 ./libskewed.so.1; do
        assert_known_counts "$(lines t.hlt --module $name)"
    done
    assert_refuses 2 "no module 'libz' ran" export t.hlt --format llvm --module libz
    objcopy --only-keep-debug libskewed.so.1 debug
    strip libskewed.so.1
    assert_known_counts "$(lines t.hlt --module libskewed --binary debug)"
}

@test "traces and processes add up, once each, for the busiest program" {
    TRACE=run.hlt record sh -c "$PROGRAM 90000; $PROGRAM 10000"
    assert_contains "$(lines run.hlt)" $'dispatch/entries 100000\n'
    assert_contains "$(lines run*.hlt "$TRACED")" $'dispatch/entries 108000\n'
    assert_contains "$(cat lines.log)" "from 3 processes"
}

@test "a detector that loses nothing gives the exact counts, but not the targets of indirect calls" {
    lines "$TRACED" | sed 's,^\(work/5 8000\).*,\1,' | grep -v ^main/ >expected
    lines "$TRACED" "${AMPLE[@]}" | grep -v ^main/ | diff expected -
    lines "$TRACED" "${AMPLE[@]}" --set signature_bits=3 | grep -v ^main/ | diff expected -
}

@test "a dump with --elf gives what the simulated detector does, and only what that holds" {
    small=(--preset layout --set "entries=4,ways=2")
    hotloop detect "$TRACED" "${small[@]}" --dump t.dump >/dev/null
    lines t.dump --elf "$PROGRAM" >expected
    lines "$TRACED" "${small[@]}" | diff expected -
    grep -q ^dispatch/entries expected
    run -1 cmp -s expected <(lines "$TRACED")
    assert_refuses 2 "name the dump's program with --elf" export t.dump --format llvm
    assert_refuses 2 "a dump is exported as it is" export t.dump --elf "$PROGRAM" --format llvm --preset layout
}

@test "a detector that cannot serve says why" {
    lines "$TRACED" --preset default >/dev/null
    assert_contains "$(cat lines.log)" "sees only loops"
    lines "$TRACED" --set scope=all >/dev/null
    assert_contains "$(cat lines.log)" "cannot be decoded; set cut_paths=true"
    assert_refuses 2 "keeps only hashes" export "$TRACED" --format llvm --preset 4k
    assert_refuses 2 "set weight=count" export "$TRACED" --format llvm --set weight=instructions
    assert_refuses 2 "only with bolt, llvm and gcc" export "$TRACED" --format callgrind --preset layout
    assert_refuses 2 "takes one file" export "$TRACED" "$TRACED" --format callgrind
}

@test "a binary that lacks something gets the flag to add" {
    gcc -O2 -s "$SKEWED" -o program
    record ./program
    assert_refuses 1 "compile with -g -fdebug-info-for-profiling" export t.hlt --format llvm
    assert_refuses 1 "compile with -g," export t.hlt --format gcc -o out
    assert_refuses 1 "link it with -Wl,--emit-relocs and without -s" export t.hlt --format bolt
    hotloop export "$TRACED" --format gcc -o out 2>&1 | grep "warning: gcc did not compile all of"
    clang -O2 -g "$SKEWED" -o program
    record ./program
    hotloop export t.hlt --format llvm -o out 2>&1 | grep "no discriminators.* -fdebug-info-for-profiling"
    clang -O2 -gline-tables-only "$SKEWED" -o program
    record ./program
    assert_refuses 1 "compile with -g -fdebug-info-for-profiling" export t.hlt --format llvm
    run -1 env PATH=/nonexistent "$HOTLOOP" export t.hlt --format bolt
    assert_contains "$output" bolt-19
}

@test "a profile is never made from, or written over, the wrong build" {
    cp "$PROGRAM" program
    TRACE=old.hlt record ./program
    assert_refuses 2 "would destroy" export old.hlt --format llvm -o program
    clang "${FOR_CLANG[@]}" -O1 "$SKEWED" -o program
    record ./program 90000
    echo kept >out
    assert_refuses 1 "changed since it was recorded" export old.hlt --format llvm -o out
    assert_refuses 1 "old.hlt: ran another build of" export old.hlt t.hlt --format llvm -o out
    assert_equal "$(cat out)" kept
    assert_known_counts "$(lines old.hlt --binary "$PROGRAM")"
    echo '1 0x120 taken 0x100 1' | import_text text.hlt
    assert_refuses 1 "names no program" export text.hlt --format llvm
}
