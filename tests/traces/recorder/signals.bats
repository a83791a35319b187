#!/usr/bin/env bats
# Signals that interrupt a program, and signals that end it.
# Slow suite: about 6 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load programs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    build signals.c
}

unchanged_by_ticks() {
    local rounds ticks
    read -r rounds ticks < <(hotloop record -o t.hlt -- ./signals "$1" | cat)
    wait "$!"
    assert_json '.paths | map([.count, .instructions])' "[[${rounds}000000,$((3 * rounds))000000]]" \
        profile t.hlt --function interrupted
    assert_equal "$(paths_in in_handler t.hlt)" $((3 * ticks))
    assert_json '[.kinds.trap, .kinds."trap-ret"]' "[$ticks,$ticks]" info t.hlt
}

@test "a 1 ms timer changes no path count" {
    unchanged_by_ticks timer
}

@test "a handler on an alternate stack changes no path count" {
    unchanged_by_ticks altstack
}

@test "a fault recovered in mid-block changes no path count and no instruction count" {
    hotloop record -o t.hlt -- ./signals faults
    assert_json '.paths | map([.count, .instructions])' '[[100,500]]' profile t.hlt --function faulting
    assert_json .kinds.trap 102 info t.hlt
}

is_readable_and_incomplete() {
    assert_equal "$(paths_in interrupted t.hlt)" 5000
    assert_json .complete false info t.hlt
    assert_contains "$(hotloop info t.hlt)" "$1"
}

# end_by SIGNAL program|recorder|group STATUS [MODE]
end_by() {
    local program recorder status=0
    mkfifo pid
    set -m # a process group of its own, in which SIGINT is not ignored
    env --default-signal=INT "$HOTLOOP" record -o t.hlt -- ./signals "${4:-wait}" >pid 3>&- &
    recorder=$!
    set +m
    read -r program <pid
    case $2 in
    program) kill "-$1" "$program" ;;
    recorder) kill "-$1" "$recorder" ;;
    group) kill "-$1" -- "-$recorder" ;;
    esac
    wait "$recorder" || status=$?
    assert_equal "$status" "$3"
}

@test "a crash leaves a trace that every command marks incomplete" {
    run --separate-stderr -139 hotloop record -o t.hlt -- ./signals crash
    assert_equal "$stderr" "hotloop: warning: t.hlt is incomplete: the program was killed by SIGSEGV"
    is_readable_and_incomplete SIGSEGV
    for command in profile detect loops calltree; do
        assert_json .complete false "$command" t.hlt
        assert_contains "$(hotloop "$command" t.hlt 2>/dev/null)" incomplete
        assert_contains "$(hotloop "$command" t.hlt --csv 2>/dev/null | head -1)" complete
    done
    assert_contains "$(hotloop dump t.hlt --count 10 2>/dev/null)" "# incomplete"
}

@test "Ctrl-C leaves a readable trace" {
    end_by INT group 130
    is_readable_and_incomplete SIGINT
}

@test "Ctrl-C marks the trace even if the program exits well" {
    end_by INT group 0 graceful
    is_readable_and_incomplete interrupted
}

@test "kill -9 of the program leaves a readable trace" {
    end_by KILL program 137
    is_readable_and_incomplete "killed outright"
}

@test "a signal to the recorder is passed on to the program" {
    end_by TERM recorder 143
    is_readable_and_incomplete SIGTERM
}

@test "kill -9 of the recorder leaves the old trace alone" {
    echo old >t.hlt
    end_by KILL group 137
    assert_equal "$(cat t.hlt)" old
}
