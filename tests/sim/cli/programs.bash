# Builds and records the programs that the tests of the analysis commands run.
# shellcheck shell=bash disable=SC2034 # for those who load this

PROGRAMS=$ROOT/tests/sim/cli/programs
RECORDER_PROGRAMS=$ROOT/tests/traces/recorder/programs

# record_source SOURCE [FLAGS...]: builds ./program with $COMPILER, or gcc, and records t.hlt.
record_source() {
    "${COMPILER:-gcc}" -g -pthread "$@" -o program
    hotloop record -o t.hlt -- ./program
}

# record_assembly SOURCE: the same without a C library, whatever its exit status.
record_assembly() {
    gcc -g -static -nostdlib -Wl,-e,start,-z,noexecstack "$1" -o program
    hotloop record -o t.hlt -- ./program || [[ $? != 125 ]]
}

# builds QUICK... -- MORE...: one a line; those after -- only under make test-full.
builds() {
    for build; do
        if [[ $build != -- ]]; then
            echo "$build"
        elif ! is_full; then
            return 0
        fi
    done
}

# peak_kb ARGS...: the most memory that hotloop ARGS takes.
peak_kb() {
    command time -f %M "$HOTLOOP" "$@" 2>&1 >/dev/null | tail -1
}
