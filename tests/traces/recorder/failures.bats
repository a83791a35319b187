#!/usr/bin/env bats
# What goes wrong around a recording gets one clear line, and destroys nothing.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; inner shells expand their own variables

load ../../support/helpers
load programs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo old >t.hlt
}

old_file_stays() {
    assert_equal "$(cat t.hlt)" old
    assert_equal "$(find . -name '*hotloop*' -o -name '*.part')" ""
}

@test "a program that cannot be run is named" {
    touch plain
    printf '#!/no/such/shell\n' >script
    chmod +x script
    assert_refuses 125 "nonesuch: command not found" record -o t.hlt -- nonesuch
    assert_refuses 125 "./nonesuch: No such file" record -o t.hlt -- ./nonesuch
    assert_refuses 125 "./plain: Permission denied" record -o t.hlt -- ./plain
    assert_refuses 125 "not a program" record -o t.hlt -- /tmp
    assert_refuses 125 "/no/such/shell" record -o t.hlt -- ./script
    old_file_stays
}

@test "a program for another processor is refused" {
    cp /bin/true foreign
    printf '\x15' | dd of=foreign bs=1 seek=18 conv=notrunc status=none # PowerPC
    assert_refuses 125 "is for a machine that hotloop cannot record" record -o t.hlt -- ./foreign
}

@test "a missing Valgrind is named" {
    run --separate-stderr -125 env PATH=/nowhere "$HOTLOOP" record -o t.hlt -- /bin/true
    assert_equal "$stderr" "hotloop: valgrind is not on PATH; install the package valgrind"
    old_file_stays
}

@test "an output that cannot be written is refused before the program runs" {
    assert_refuses 125 "cannot write no/t.hlt" record -o no/t.hlt -- touch ran
    assert_refuses 125 "Is a directory" record -o . -- touch ran
    [[ ! -e ran ]]
}

@test "a full disk is an error, and the program still finishes" {
    run -125 hotloop record -o /dev/full -- touch ran # on a slow machine, a note comes first
    assert_contains "${lines[-1]}" "No space left on device"
    [[ -e ran ]]
}

# The limit leaves room for the recorder's 8 MB of buffers, and not for 100 million random branches.
build_noise() {
    gcc -O1 -x c - -o noise <<'EOF'
int main(void) {
    unsigned long x = 1;
    for (long i = 0; i < 100000000; i++) {
        x = x * 6364136223846793005 + 1;
        if (x >> 63) __asm__ volatile("nop");
    }
}
EOF
}

@test "a disk that fills in mid-run leaves no short trace, and the earlier one" {
    build_noise
    run --separate-stderr -125 bash -c 'ulimit -f 8400; exec "$0" record -o t.hlt -- ./noise' "$HOTLOOP"
    assert_equal "${stderr_lines[-1]}" "hotloop: t.hlt: cannot write: File too large"
    old_file_stays
}

@test "a full disk leaves every file of the earlier run as it was" {
    full_only
    build_noise
    hotloop record -o t.hlt -- env true
    before=$(cksum ./*.hlt)
    run -125 bash -c 'ulimit -f 8400; exec "$0" record -o t.hlt -- env env ./noise' "$HOTLOOP"
    assert_equal "$(cksum ./*.hlt)" "$before"
}

@test "AVX-512 is named, with the flag that avoids it" {
    for instruction in 'vpxord %zmm0, %zmm0, %zmm0' 'kmovw %eax, %k1'; do
        gcc -x c - -o wide <<<"int main(void) { __asm__(\"$instruction\"); }"
        assert_refuses 125 "uses AVX-512" record -o t.hlt -- ./wide
        assert_contains "$stderr" -mno-avx512f
        assert_json .complete false info t.hlt
    done
}

@test "a sanitizer that cannot run under Valgrind is named, also behind a wrapper" {
    for flags in thread 'address -static-libasan' address; do
        # shellcheck disable=SC2086 # two words
        gcc -fsanitize=$flags -x c - -o checked <<<"int main(void) {}"
        assert_refuses 125 "built with -fsanitize=${flags% *}," record -o t.hlt -- ./checked
    done
    gcc -x c - -o memory <<<"void __msan_init(void) {} int main(void) {}"
    assert_refuses 125 "built with -fsanitize=memory," record -o t.hlt -- ./memory
    old_file_stays
    run --separate-stderr -125 hotloop record -o t.hlt -- env ./checked
    assert_contains "${stderr_lines[-1]}" "./checked was built with -fsanitize=address,"
}

@test "a deliberate illegal instruction is the program's own crash" {
    gcc -x c - -o trap <<<"int main(void) { __builtin_trap(); }"
    run --separate-stderr -132 hotloop record -o t.hlt -- ./trap
    assert_contains "$stderr" SIGILL
}

@test "when Valgrind itself gives up, its reason is shown and the recording fails" {
    build threads.c
    run --separate-stderr -125 hotloop record -o t.hlt --valgrind-option=--max-threads=3 -- ./threads together
    assert_contains "$stderr" "--max-threads"
}
