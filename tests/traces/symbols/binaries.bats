#!/usr/bin/env bats
# Names from copies, separate debug files and compressed debug sections.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers

hottest='.paths[0] | [.function, .line]'

# `program` is stripped, and `names.dbg` has its names. The loop is in line 6, the lock in 10.
build_and_strip() {
    cat >work.c <<'EOF'
#include <pthread.h>
#include <stdlib.h>
volatile int sink;
pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
__attribute__((noinline)) void toil(int n) {
    do sink++; while (--n);
}
void *volatile kept;
int main(int argc, char **argv) {
    pthread_mutex_lock(&guard);
    kept = malloc(100);
    toil(100000 + argc);
    return pthread_mutex_unlock(&guard);
}
EOF
    gcc -g -O1 -pthread "$@" work.c -o whole
    objcopy --only-keep-debug whole names.dbg
    objcopy --strip-all whole program
    hotloop record -o t.hlt -- ./program
}

@test "every command that reads a trace or events takes --binary, and names code by it" {
    build_and_strip
    hotloop record -o u.hlt -- ./program more
    hotloop threads -o t.hle -- ./program
    id=$(hotloop profile t.hlt --json | jq -r '.paths[0].id')
    for command in $(hotloop --help | awk '/^  [a-z]/ { print $1 }'); do
        name=toil
        case $command in
        # These run a program, or name no code.
        record | import | threads | races | config | sweep | merge | query | pareto | tune) continue ;;
        synth | doctor) continue ;;
        profile | loops | calltree | detect) words=(t.hlt) ;;
        show) words=(t.hlt "$id") ;;
        diff) words=(t.hlt u.hlt) ;;
        export) words=(t.hlt --format callgrind) ;;
        locks) words=(t.hle --json) name=guard ;;
        heap) words=(t.hle) name=work.c:11 ;;
        # These have nothing to name here, but could not find `toil` without the file.
        explain | diagnose | info | dump) words=(t.hlt --start-at toil --count 100) name= ;;
        # The rest are slow, endless or have nothing to name. A refusal shows that they look at the file.
        waits | view) words=(t.hle) name=- ;;
        report) words=(t.hlt -o out.html) name=- ;;
        wave) words=(t.hlt --from 0 -o out.vcd) name=- ;;
        *) words=() ;;
        esac
        assert_contains "$(hotloop "$command" --help)" "--binary FILE"
        ((${#words[@]})) || continue
        run -1 timeout 20 "$HOTLOOP" "$command" "${words[@]}" --binary "$HOTLOOP"
        [[ $output == *"this build was not recorded"* || $output == *"has a function 'toil'"* ]]
        [[ $name != - ]] || continue
        run -0 hotloop "$command" "${words[@]}" --binary names.dbg
        assert_contains "$command: $output" "$name"
    done
}

@test "a debug file names a program that is gone" {
    for flag in -pie -no-pie; do
        build_and_strip "$flag"
        assert_json "$hottest" '[null,null]' profile t.hlt
        rm program
        assert_json "$hottest" '["toil",6]' profile t.hlt --binary names.dbg --start-at toil
        assert_json "$hottest" '["toil",6]' profile t.hlt --binary whole
    done
}

@test "lines survive zstd, in a program and in its debug file, and damage gets a warning" {
    build_and_strip
    objcopy --compress-debug-sections=zstd whole packed
    objcopy --compress-debug-sections=zstd names.dbg packed.debug
    assert_contains "$(readelf -tW packed.debug 2>&1)" ZSTD
    assert_json "$hottest" '["toil",6]' profile t.hlt --binary packed
    assert_json "$hottest" '["toil",6]' profile t.hlt --binary packed.debug
    objcopy --add-gnu-debuglink=packed.debug program
    assert_json "$hottest" '["toil",6]' profile t.hlt

    # A zstd frame starts with these four bytes.
    LC_ALL=C sed 's/\x28\xb5\x2f\xfd/\x28\xb5\x2f\x00/g' packed >damaged
    assert_json "$hottest" '["toil",null]' profile t.hlt --binary damaged
    assert_contains "$(hotloop profile t.hlt --binary damaged 2>&1)" \
        "damaged: its debug sections, compressed with zstd, cannot be read"
}
