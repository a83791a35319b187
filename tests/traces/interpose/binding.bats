#!/usr/bin/env bats
# Calls reach the function that they would without hotloop, and are seen however they were bound.

load ../../support/helpers
load events

setup_file() {
    build host.c -Wl,-rpath,"$BUILT"
    export OMP_WAIT_POLICY=passive
}

# guest NAME [FLAGS...]: builds a plug-in that only the host's own search path leads to.
guest() {
    build guest.c -shared -fPIC "${@:2}" && mv "$BUILT/guest" "$BUILT/$1"
}

passes() {
    count 'kind == "acquire" && object == "gate" && site == "pass"'
}

@test "the locks of a plug-in opened with RTLD_DEEPBIND are seen, from its constructor on" {
    guest threads.so -DTHREADS
    observe host deep threads.so
    assert_equal "$(passes) $(count 'kind == "create"') $(fact blind)" "101 100 0"
}

@test "so are those of the libgomp that it brings" {
    guest team.so -fopenmp
    observe host deep team.so
    assert_equal "$(passes) $(count 'kind == "work-begin"') $(fact blind)" "101 2 0"
}

@test "it keeps a function of its own, which is a blind spot" {
    guest own.so -DOWN_SLEEP
    run -0 hotloop threads -o run.hle -- "$BUILT/host" deep own.so
    assert_contains "$output" "a plug-in opened with dlmopen or RTLD_DEEPBIND"
    list run.hle
    assert_equal "$(passes) $(count 'type == "sleep"')" "101 0"
}

@test "after dlmopen locks are seen, and the other C library's heap and threads are blind spots" {
    guest plain.so
    observe host apart plain.so plain.so
    assert_equal "$(passes) $(fact blind)" "202 $((1 << 4))"
    assert_contains "$(hotloop heap run.hle)" "the second C library that dlmopen loads"
    guest threads.so -DTHREADS
    observe host apart threads.so
    assert_equal "$(passes) $(($(fact blind) >> 9 & 1))" "101 1"
}

@test "a trace sees a plug-in's locks too" {
    guest plain.so
    hotloop record --sync -o t.hlt -- "$BUILT/host" deep plain.so
    list t.hlt
    assert_equal "$(passes) $(fact blind)" "101 0"
}

@test "each plug-in keeps its private copy of libgomp" {
    sed 's/libgomp\.so\.1/libgomp.so.2/' "$(gcc -print-file-name=libgomp.so.1)" >libgomp.so.2
    guest first.so -fopenmp
    guest second.so -fopenmp -Wl,--as-needed,-rpath,"$PWD" "$PWD/libgomp.so.2"
    readelf -d "$BUILT/second.so" | grep -q libgomp.so.2
    "$BUILT/host" plain first.so second.so first.so
    observe host plain first.so second.so first.so
    assert_equal "$(passes) $(count 'kind == "work-begin" && extra == 2')" "302 6"
}

@test "today's version of a function is called, even where dlsym prefers an old one" {
    build old_dlsym.c -shared -fPIC
    build versions.c -fopenmp
    echo true >script && chmod +x script
    "$BUILT/versions" ./script
    hotloop threads -q -o run.hle -- env LD_PRELOAD="$BUILD/lib/hotloop/interpose/threads.so $BUILT/old_dlsym" \
        "$BUILT/versions" ./script
    list run.1.hle
    assert_equal "$(count 'kind == "signal" && type == "condition"')" 1
}
