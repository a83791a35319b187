#!/usr/bin/env bats
# What holds for every command that writes a file: it destroys no recording, and leaves no litter.
# shellcheck disable=SC2030,SC2031 # bats sets status

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
    hotloop sweep a.hlt --vary entries=8,16 --db r.db
    hotloop threads -o t.hle -- true
    cc -D_GNU_SOURCE -shared -fPIC "$PROGRAMS/signal_on_close.c" -o signal.so
}

PROGRAMS=$BATS_TEST_DIRNAME/programs

setup() {
    copy_study_inputs
    cp "$BATS_FILE_TMPDIR"/{r.db,t.hle} .
}

@test "no output replaces a trace, an event file or a database with another kind of file" {
    hotloop dump b.hlt >b.txt
    for kept in a.hlt t.hle r.db; do
        cp $kept kept
        cp $kept kept.svg
        cp $kept kept.fst
        cp $kept kept-too.otf2
        commands=("report b.hlt -o kept" "tune b.hlt --overlap 0.5 -o kept" "config -o kept"
            "export b.hlt --format callgrind -o kept" "export b.hlt --format otf2 -o kept-too.otf2"
            "pareto r.db -o kept.svg" "wave b.hlt -o kept.fst" "races --save kept -- true")
        [[ $kept == a.hlt ]] || commands+=("import b.txt -o kept" "record -o kept -- true")
        [[ $kept == t.hle ]] || commands+=("threads -o kept -- true")
        for words in "${commands[@]}"; do
            # shellcheck disable=SC2086 # several words
            run ! hotloop $words
            assert_contains "$words: $output" "would destroy"
        done
        for file in kept*; do cmp "$file" $kept; done
    done
    assert_refuses 2 "writing ./a.hlt would destroy a trace" report -o ./?.hlt
    hotloop import b.txt -o a.hlt
    hotloop dump a.hlt | cmp - b.txt
}

# assert_tidy_after SIGNAL PART ARGS...: hotloop ARGS gets the signal as it closes a file whose path
# holds PART, on a file system that has no unnamed files.
assert_tidy_after() {
    local number before
    number=$(kill -l "$1")
    mkdir -p tmp
    before=$(find . | sort)
    run env --default-signal SIGNAL="$number" PART="$2" TMPDIR="$PWD/tmp" \
        LD_PRELOAD="$BATS_FILE_TMPDIR/signal.so" ASAN_OPTIONS=verify_asan_link_order=0 \
        "$HOTLOOP" "${@:3}"
    assert_equal "$status" $((128 + number))
    assert_equal "$(find . | sort)" "$before"
}

@test "a signal leaves no draft, temporary file or scratch folder" {
    hotloop export b.hlt --format otf2 -o old.otf2
    sums=$(cksum old.* old/*)
    for signal in INT TERM HUP; do
        assert_tidy_after $signal /.hotloop- export a.hlt --format otf2 -o new
        assert_tidy_after $signal .evt export a.hlt --format otf2 -o old.otf2
        assert_tidy_after $signal /.hotloop- config -o new.ini
        assert_tidy_after $signal "$PWD/tmp/hotloop-" merge r.db --db new.db
    done
    assert_equal "$(cksum old.* old/*)" "$sums"
    assert_tidy_after TERM "$PWD/tmp/hotloop-" synth
}
