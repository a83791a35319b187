#!/usr/bin/env bats
# The program stays itself; each process gets a file; and what cannot be seen is said.
# Slow suite: about 6 s.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own variables; bats sets stderr

load ../../support/helpers
load events

setup_file() {
    build lives.c -static 2>/dev/null
    mv "$BUILT/lives" "$BUILT/static"
    build lives.c
}

# summary FILE: its acquisitions and its ending.
summary() {
    list "$1"
    echo "$(count 'kind == "acquire"'), $(fact ending)"
}

@test "input, output, descriptors and status are the program's own" {
    run -7 --separate-stderr hotloop threads -o "it's here.hle" -- sh -c 'cat; echo no >&2; exit 7' <<<yes
    assert_equal "$output/$stderr" yes/no
    assert_equal "$(hotloop threads -o run.hle -- ls /proc/self/fd)" "$(ls /proc/self/fd)"
}

@test "kill -9 keeps every event" {
    run -137 hotloop threads -o run.hle -- "$BUILT/lives" killed
    assert_contains "$output" "run.hle is incomplete"
    assert_equal "$(summary run.hle)" "1000, the program was killed by SIGKILL"
}

@test "if hotloop itself is killed, the file has what was kept and the program runs on" {
    run -137 hotloop threads -o run.hle -- "$BUILT/lives" orphaned run.hle
    assert_equal "$output" "ran on"
    [[ $(summary run.hle) == "10, byte "*": the file is cut short" ]]
}

@test "each fork and exec starts a file of its own" {
    observe lives family
    assert_equal "$(summary run.hle)" "4, the program was replaced by exec"
    assert_equal "$(summary run.1.hle)" "2, the program exited with status 12"
    assert_equal "$(summary run.2.hle)" "3, the program was killed"
    assert_equal "$(summary run.3.hle)" "5, the program exited with status 0"
    assert_equal "$(fact program) $(echo *.hle)" "again run.1.hle run.2.hle run.3.hle run.hle"
}

@test "libraries that take one another's place are named rightly, and may bring libgomp with them" {
    for name in first second; do
        build plugin.c -fopenmp -shared -fPIC -DWORK=$name
        mv "$BUILT/plugin" $name.so
    done
    observe lives plugins ./first.so ./second.so ./first.so
    assert_equal "$(events 'kind == "wait" && type == "sleep"' site)" "first, second, first"
    assert_equal "$(events 'kind == "work-begin"' object)" "1, 2, 3"
}

@test "a static program is not observable, however it is started" {
    run -0 hotloop threads -o run.hle -- "$BUILT/static" five
    assert_contains "$output" "not observable"
    assert_equal "$(summary run.hle), $(fact blind)" "0, the program exited with status 0, 1"
    for launcher in env "$BUILT/lives launch"; do
        rm ./*.hle
        # shellcheck disable=SC2086 # two words
        run -0 hotloop threads -o run.hle -- $launcher "$BUILT/static" five
        assert_contains "$output" "run.1.hle ($BUILT/static): the program did not load"
        list run.1.hle
        assert_equal "$(fact blind)" 1
    done
    run -0 hotloop threads -o run.hle -- "$BUILT/lives" launch "$BUILT/lives" five
    assert_equal "$output" ""
}

@test "raw futexes and raw threads are not observable" {
    for scene in futex_by_library:2 futex_by_instruction:2 cloned:4 cloned_by_instruction:4; do
        observe lives "${scene%:*}"
        assert_equal "${scene%:*}:$(fact blind)" "$scene"
    done
}

@test "a program that cannot start, or a file that cannot be written, costs nothing" {
    echo precious >run.hle
    printf '#!/nowhere\n' >script && chmod +x script
    assert_refuses 125 "command not found" threads -o run.hle -- no-such-program
    assert_refuses 125 "cannot start ./script" threads -o run.hle -- ./script
    assert_refuses 125 "cannot write" threads -o nowhere/run.hle -- touch ran
    assert_refuses 2 "-o FILE" threads -- touch ran
    assert_equal "$(<run.hle)" precious
    [[ ! -e ran ]]
}

@test "a full disk fails the run but not the program" {
    run -125 --separate-stderr hotloop threads -o /dev/full -- echo ran
    assert_equal "$output" ran
    assert_contains "$stderr" "No space left"
}

@test "limits on addresses and on the size of files are respected" {
    (ulimit -v 500000 -f 10000 && "$BUILD/hotloop" threads -o run.hle -- "$BUILT/lives" five)
    assert_equal "$(summary run.hle)" "5, the program exited with status 0"
}
