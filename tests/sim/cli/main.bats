#!/usr/bin/env bats
# What all commands share: help, misuse, and files that are not good traces.
# Slow suite: about 10 s.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; inner shells expand their own variables

load ../../support/helpers

commands() {
    hotloop --help | awk '/^  [a-z]/ { print $1 }'
}

@test "every command has help with an example, and a page that names each of its options" {
    (($(commands | wc -l) >= 7))
    for command in $(commands); do
        run -0 hotloop "$command" --help
        assert_contains "$output" $'Example:\n  hotloop '
        options=$(awk '/^ +(-., )?--/ { print $1 ~ /^--/ ? $1 : $2 }' <<<"$output")
        pages=("$ROOT/docs/commands/$command.md" "$ROOT/docs/command-line.md")
        if grep -qF '(../threads.md#options)' "${pages[0]}"; then
            pages+=("$ROOT/docs/threads.md")
        fi
        for option in $options; do
            grep -qe "$option" "${pages[@]}" || assert_equal "$command $option" documented
        done
    done
}

@test "--help lists each command that has a page once, under the heading of its task" {
    assert_equal "$(commands | sort)" "$(basename -s .md "$ROOT"/docs/commands/*.md | sort)"
    hotloop --help | awk '/:$/ { task = $0 } /^  [a-z]/ { print task, $1 }' >tasks.txt
    run -1 grep '^ ' tasks.txt
    grep -x 'Get a trace of branches: record' tasks.txt
    grep -x 'Study threads and MPI: locks' tasks.txt
    grep -x 'Build the hardware: synth' tasks.txt
}

@test "help prints what --help does, for hotloop and for each command" {
    assert_equal "$(hotloop help)" "$(hotloop --help)"
    assert_equal "$(hotloop help help)" "$(hotloop --help)"
    for command in $(commands); do
        run -0 hotloop help "$command"
        assert_contains "${lines[0]}" "Usage: hotloop $command "
        assert_equal "$output" "$(hotloop "$command" --help)"
    done
    assert_refuses 2 "unknown command 'profiel'; did you mean 'profile'?" help profiel
    assert_refuses 2 "unexpected 't.hlt'" help profile t.hlt
}

@test "misuse exits 2 with one line that suggests what was meant" {
    assert_refuses 2 "unknown command 'profiel'; did you mean 'profile'?" profiel
    assert_refuses 2 "unknown option '--jsno'; did you mean '--json'?" profile t.hlt --jsno
    assert_refuses 2 "unknown option '--to'; did you mean '--top'?" profile t.hlt --to 3
    assert_refuses 2 "unknown option '-x'" profile t.hlt -x
    assert_refuses 2 "--top needs a value" profile t.hlt --top
    assert_refuses 2 "--json takes no value" profile t.hlt --json=yes
    assert_refuses 2 "--top: '-1' is not a whole number" profile t.hlt --top -1
    assert_refuses 2 "--by: 'time' is not count or instructions" profile t.hlt --by time
    assert_refuses 2 "--count: must be at least 1" profile t.hlt --count 0
    assert_refuses 2 "choose one of" profile t.hlt --json --csv
    assert_refuses 2 "not in both" profile t.hlt --skip 1 --count-branches 1
    assert_refuses 2 "usage: hotloop profile" profile
    assert_refuses 2 "unexpected 'b.hlt'" profile a.hlt b.hlt
    assert_refuses 2 "name the trace" record -- true
    assert_refuses 2 "usage: hotloop record" record -o t.hlt
}

@test "a missing, foreign or damaged file gets one line from every reader" {
    import_text good.hlt <"$ROOT/tests/support/example.txt"
    : >empty.hlt
    mkfifo pipe.hlt
    cp good.hlt damaged.hlt
    printf X | dd of=damaged.hlt bs=1 seek=130 conv=notrunc status=none
    cp good.hlt later.hlt
    printf '\x02' | dd of=later.hlt bs=1 seek=8 conv=notrunc status=none
    for command in info dump profile detect loops calltree; do
        assert_refuses 1 "none.hlt: cannot open: No such file" "$command" none.hlt
        assert_refuses 1 "not a hotloop trace" "$command" /bin/true
        assert_refuses 1 "the file is empty" "$command" empty.hlt
        assert_refuses 1 "a folder" "$command" .
        assert_refuses 1 "not a pipe" "$command" pipe.hlt
        assert_refuses 1 "damaged chunk" "$command" damaged.hlt
        assert_refuses 1 "format version 2" "$command" later.hlt
    done
}

@test "a file that is cut short is read up to the cut, and marked" {
    hotloop record -o whole.hlt -- gzip -c /bin/sh >/dev/null
    head -c "$(($(stat -c %s whole.hlt) * 3 / 4))" whole.hlt >cut.hlt
    branches=$(hotloop info cut.hlt --json | jq 'select(.complete | not).branches')
    ((branches > 0))
    cmp <(hotloop dump cut.hlt | grep -v '^#') <(hotloop dump whole.hlt --count-branches "$branches" | grep -v '^#')
    assert_contains "$(hotloop profile cut.hlt 2>&1 >/dev/null)" "the file is cut short"
}

@test "no command writes over one of its own operands" {
    echo precious >in.txt
    ln -s in.txt link.txt
    assert_refuses 2 "writing in.txt would destroy link.txt" record -o in.txt -- cat link.txt
    assert_refuses 2 "writing ./in.txt would destroy in.txt" import in.txt -o ./in.txt
    assert_equal "$(<in.txt)" precious
}

@test "output that cannot be written is a failure" {
    import_text e.hlt <"$ROOT/tests/support/example.txt"
    for command in info dump profile; do
        run -1 bash -c '"$0" "$1" e.hlt >/dev/full' "$HOTLOOP" "$command"
        assert_contains "$output" "cannot write to standard output"
    done
}

@test "long work shows progress on a terminal, and only there" {
    slow='sleep 1.2; exec sleep 0.3'
    script -qec "'$HOTLOOP' record -o t.hlt -- sh -c '$slow'" screen.txt >/dev/null </dev/null
    grep -q 'recording: [0-9,]* branches' screen.txt
    grep -q 'wrote t.hlt' screen.txt
    assert_equal "$(hotloop record -o t.hlt -- sh -c "$slow" 2>&1)" ""
}
