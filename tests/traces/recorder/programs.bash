# Builds the programs that the recorder's tests run, and reads counts back from their traces.
# shellcheck shell=bash

PROGRAMS=$ROOT/tests/traces/recorder/programs

# build SOURCE [FLAGS...]: makes ./NAME with $COMPILER, or gcc.
build() {
    local source=$1
    shift
    "${COMPILER:-gcc}" -O1 -g -D_GNU_SOURCE -pthread -I"$BUILD/include" "$PROGRAMS/$source" \
        -o "${source%.*}" "$@"
}

# build_bare SOURCE [FLAGS...]: the same, static and without a C library.
build_bare() {
    local source=$1
    shift
    "${COMPILER:-gcc}" -static -nostdlib -ffreestanding -fno-pie -fno-stack-protector -w \
        -Wl,-e,start,-z,noexecstack "$PROGRAMS/$source" -o "${source%.*}" "$@"
}

# paths_in FUNCTION TRACE [OPTIONS...]: prints how many paths ran there.
paths_in() {
    local name=$1
    shift
    hotloop profile "$@" --function "$name" --top 0 --json | jq '[.paths[].count] | add // 0'
}

# Debian's does; conda-forge's, which `make test-current` uses, does not.
valgrind_has_32_bits() {
    [[ -e $(pkg-config --variable=libdir valgrind)/valgrind/libcoregrind-x86-linux.a ]]
}
