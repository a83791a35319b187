# What the tests that run Helgrind and DRD share.
# shellcheck shell=bash

PROGRAMS=$BATS_TEST_DIRNAME/programs

# line_of COMMENT [FILE]
line_of() {
    grep -nF "/* $1 */" "${2-$PROGRAMS/racy.c}" | cut -d: -f1
}

# Reading variables' names takes Valgrind seconds where the C library has debug information.
quickly() {
    hotloop races --valgrind-option --read-var-info=no --valgrind-option --read-inline-info=no "$@"
}
