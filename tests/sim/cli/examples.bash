# Builds and runs the examples in traces/workloads/threads/, once for each bats file.
# shellcheck shell=bash

EXAMPLES=$ROOT/traces/workloads/threads

# observe NAME [LAUNCHER...]: leaves the program NAME and its events, NAME.hle, in the file's folder.
observe() {
    local name=$1
    shift
    make -s -C "$BATS_FILE_TMPDIR" -f "$EXAMPLES/Makefile" "$name" &&
        hotloop threads -o "$BATS_FILE_TMPDIR/$name.hle" -- "$@" "$BATS_FILE_TMPDIR/$name" >/dev/null
}

# marked FILE MARK: the number of the line that ends in that comment.
marked() {
    grep -nE "(/\* $2 \*/|// $2)\$" "$1" | cut -d: -f1
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}
