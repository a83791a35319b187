#!/usr/bin/env bats
# fork, exec, and what a program sees of its surroundings.
# Slow suite: about 10 s.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; inner shells expand their own variables

load ../../support/helpers
load programs

# Every file must be whole, and each loop must appear in exactly one of them.
each_appears_once() {
    local trace found=() own=(--process 0)
    for trace in p.hlt p.*.hlt; do
        assert_json .complete true info "$trace"
        mapfile -t -O "${#found[@]}" found < <(hotloop profile "$trace" "${own[@]}" --function 'in_*' \
            --json | jq -r '.paths[] | "\(.function)=\(.count)"')
        own=()
    done
    assert_equal "${found[*]}" "in_parent=100 in_child=200 in_exec=300"
}

record_way() {
    build processes.c
    hotloop record -o p.hlt -- ./processes "$1"
    each_appears_once
}

@test "a parent, its child and an exec'd program get a trace each" {
    record_way plain
    assert_equal "$(echo p*.hlt)" "p.1.hlt p.2.hlt p.hlt"
    assert_json .command '["renamed","exec"]' info p.2.hlt
}

@test "recording again replaces the whole of the earlier run" {
    record_way plain
    run -0 hotloop record -o p.hlt -- ./processes plain
    assert_equal "$output" ""
    run -0 hotloop record -o p.hlt -- true
    assert_equal "$output" ""
    assert_equal "$(echo p*.hlt)" "p.hlt"
}

@test "a trace that is only named like a part of the run is kept, and pointed out" {
    build processes.c
    hotloop record -o p.1.hlt -- true
    cp p.1.hlt kept
    for _ in first again; do
        run -0 hotloop record -o p.hlt -- ./processes plain
        assert_equal "$output" "hotloop: warning: p.1.hlt is not from this run, and was left as it is"
        assert_equal "$(echo p*.hlt)" "p.1.hlt p.2.hlt p.3.hlt p.hlt"
        cmp p.1.hlt kept
    done
}

@test "a program that execs /proc/self/exe runs itself, even once its file is gone" {
    build again.c
    assert_equal "$(hotloop record -o p.hlt -- ./again)" "second run"
    assert_json .command '["./again","again"]' info p.1.hlt
    assert_equal "$(hotloop record -o p.hlt -- ./again unlink)" "second run"
}

@test "a failed exec starts no new trace" {
    record_way failed-exec
    assert_equal "$(echo p*.hlt)" "p.1.hlt p.2.hlt p.hlt"
}

@test "system() is followed" {
    record_way system
}

@test "chdir does not move the traces" {
    record_way chdir
}

@test "a program that closes every descriptor is still recorded" {
    record_way close
}

@test "a child that outlives its parent is waited for" {
    record_way orphan
}

@test "a wrapper script is followed" {
    build processes.c
    printf '#!/bin/sh\nexec ./processes plain\n' >wrapper
    chmod +x wrapper
    hotloop record -o p.hlt -- ./wrapper
    each_appears_once
}

@test "a set-uid child runs natively rather than fail" {
    cp /bin/echo privileged
    chmod u+s privileged
    assert_equal "$(hotloop record -o p.hlt -- sh -c './privileged ran' 2>said)" ran
    assert_contains "$(<said)" "the run is incomplete: 1 process could not be recorded"
}

@test "input, output and exit status are the program's own" {
    run --separate-stderr -42 hotloop record -o p.hlt -- sh -c 'cat; echo aside >&2; exit 42' <<<through
    assert_equal "$output" through
    assert_equal "$stderr" aside
}

# same_as_native ENV_ARGS... -- COMMAND...
same_as_native() {
    local settings=()
    while [[ $1 != -- ]]; do
        settings+=("$1")
        shift
    done
    shift
    assert_equal "$(env -i PATH="$PATH" "${settings[@]}" "$HOTLOOP" record -o p.hlt -- "$@")" \
        "$(env -i PATH="$PATH" "${settings[@]}" "$@")"
}

@test "the environment is the program's own, in order, also after an exec" {
    same_as_native A=1 'B=two words' -- env
    same_as_native A=1 -- env env
    same_as_native -- env -i /usr/bin/env
}

@test "the variables that Valgrind uses keep the user's values" {
    local own=(VALGRIND_LIB=/mine VALGRIND_OPTS=--nonsense LD_LIBRARY_PATH=/mine Z=last)
    [[ $HOTLOOP == */san/* ]] || own+=(LD_PRELOAD=libm.so.6)
    same_as_native "${own[@]}" -- env
    same_as_native "${own[@]}" -- env env
}

@test "argv[0], descriptors and ignored signals are the program's own" {
    same_as_native -- sh -c 'echo "$0"'
    same_as_native -- bash -c 'exec -a other sh -c "echo \$0"'
    same_as_native -- perl -e 'open(my $f, "<", "/dev/null"); print fileno $f'
    assert_equal "$(trap '' HUP && "$HOTLOOP" record -o p.hlt -- sh -c 'kill -HUP $$; echo alive')" alive
}

@test "names with spaces, quotes and a leading dash work" {
    mkdir "it's a \"dir\""
    cp /bin/echo "it's a \"dir\"/e cho"
    cp /bin/echo ./-dash
    assert_equal "$(hotloop record -o "it's a \"dir\"/a b.hlt" -- "it's a \"dir\"/e cho" --help2)" --help2
    assert_json .complete true info "it's a \"dir\"/a b.hlt"
    assert_equal "$(PATH=:$PATH hotloop record -o d.hlt -- -dash hello)" hello
}
