#!/usr/bin/env bats
# A run knows its files, has one for every process, and destroys no other run's.
# Slow suite: about 10 s.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own variables; bats sets stderr

load ../../support/helpers
load events

setup_file() {
    build lives.c
}

# found FILE...: how many processes were read, and whether they are all. Three commands must agree.
found() {
    for command in locks waits heap; do
        hotloop $command "$@" --json 2>said | jq -r '"\(.processes) \(.complete)"'
    done | sort -u
}

@test "a run is incomplete without one of its files, or with another run's in its place" {
    observe lives workers
    assert_equal "$(found run.hle)" "4 true"
    rm run.3.hle
    assert_equal "$(found run.hle)" "3 false"
    assert_contains "$(<said)" "run.3.hle ($BUILT/lives) is missing"
    hotloop threads -o run.3.hle -- true
    assert_equal "$(found run.hle)" "3 false"
    assert_contains "$(<said)" "from another run"
    mkdir copy && cp run.hle copy
    assert_equal "$(found copy/run.hle)" "1 false"
    assert_equal "$(found run.1.hle)" "1 true"
    assert_equal "$(found run.1.hle run.2.hle)" "2 false"
}

@test "a run can be moved, renamed or linked to, and a process that is named twice counts once" {
    observe lives workers
    mkdir there
    for file in run*.hle; do cp "$file" "there/other${file#run}"; done
    ln -s there/other.hle latest.hle
    assert_equal "$(found there/other.hle)" "4 true"
    assert_equal "$(found latest.hle)" "4 true"
    assert_equal "$(found run*.hle there/*.hle)" "4 true"
    assert_json .file run.hle waits run*.hle
}

@test "workers that only compute are in the waits" {
    observe lives workers
    assert_json '[.threads[] | select(.running_seconds >= 0.045)] | length' 3 waits run.hle
}

@test "workers that compute side by side are not alone, but a command that a shell waits for is" {
    observe lives workers
    assert_json '.serial_seconds < 0.9 * .critical_seconds' true waits run.hle
    # shellcheck disable=SC2016 # for the inner shells
    hotloop threads -o run.hle -- sh -c 'sh -c "$0"; :' 'i=0; while [ $((i += 1)) -lt 300000 ]; do :; done'
    assert_json '.serial_seconds > 0.9 * .critical_seconds' true waits run.hle
}

@test "a worker that is forked after setuid is seen" {
    ((EUID == 0)) || skip "only root can change its user"
    observe lives dropped
    assert_equal "$(found run.hle)" "2 true"
    list run.1.hle
    assert_equal "$(count 'kind == "acquire"')" 1000
    run -0 hotloop record --sync -o run.hlt -- "$BUILT/lives" dropped
    assert_equal "$output" ""
    list run.1.hlt
    assert_equal "$(count 'kind == "acquire"')" 1000
}

@test "a run that leaves hotloop's network namespace is incomplete" {
    unshare -rn true || skip "this user may not make namespaces"
    run -0 hotloop threads -o run.hle -- unshare -rn sleep 0.5
    assert_contains "$output" "another network namespace"
    assert_equal "$(found run.hle)" "1 false"
}

@test "a new run replaces all of the earlier one, and nothing else" {
    hotloop threads -o run.1.hle -- true
    echo notes >run.3.hle
    before=$(cksum run.[13].hle)
    observe lives workers
    observe lives workers
    assert_equal "$(echo run*)" "run.1.hle run.2.hle run.3.hle run.4.hle run.5.hle run.hle"
    assert_equal "$(found run.hle)" "4 true"
    observe lives five
    assert_equal "$(echo run*)" "run.1.hle run.3.hle run.hle"
    assert_equal "$(cksum run.[13].hle)" "$before"
}

# The limit also bounds the shared memory, which takes 1,664 KiB with one ring.
@test "a disk that fills in mid-run leaves the earlier run whole" {
    observe lives workers
    before=$(cksum run*)
    run -125 bash -c 'ulimit -f 1700; exec "$0" threads -o run.hle -- env env "$1" growing' \
        "$HOTLOOP" "$BUILT/lives"
    assert_contains "$output" "File too large"
    assert_equal "$(cksum run*)" "$before"
}

@test "if hotloop is killed after the first process has ended, the run is incomplete" {
    observe lives five
    before=$(cksum run.hle)
    run -137 hotloop threads -o run.hle -- env sh -c 'kill -9 $PPID'
    assert_equal "$(cksum run.hle)" "$before"
    assert_equal "$(found run.partial-????????.hle)" "1 false"
}
