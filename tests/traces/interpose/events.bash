# Builds the programs that the tests of `threads` run, and picks events out of their files.
# shellcheck shell=bash disable=SC2016,SC2153 # awk expands its own variables; helpers.bash sets BUILD

PROGRAMS=$ROOT/tests/traces/interpose/programs
BUILT=$BATS_FILE_TMPDIR

# build SOURCE [FLAGS...]: makes $BUILT/NAME with $COMPILER, or gcc.
build() {
    local source=$1
    shift
    "${COMPILER:-gcc}" -O1 -g -D_GNU_SOURCE -pthread "$PROGRAMS/$source" -o "$BUILT/${source%.*}" "$@"
}

# list FILE: makes it the one that `events` and `fact` read.
list() {
    "$BUILD/tests/list_events" "$1" >events.txt
}

# observe PROGRAM [ARGS...]: runs $BUILT/PROGRAM into run.hle, and lists that.
observe() {
    hotloop threads -q -o run.hle -- "$BUILT/$1" "${@:2}" && list run.hle
}

# events CONDITION FIELDS: those fields of each such event, in awk's words, with ", " between events.
events() {
    awk -F '\t' '/^#/ { next }
        { thread = $1; kind = $2; type = $3; flags = $4; object = $5; value = $6; extra = $7
          peer = $8; tag = $9; communicator = $10; bytes = $11; text = $12; site = $13; line = $14
          time = $15 }
        '"$1"' { printf "%s", shown++ ? ", " : ""; print '"$2"' }' ORS= events.txt
}

# count CONDITION
count() {
    events "$1" '"x"' | tr -cd x | wc -c
}

# fact NAME: program, ending, blind, rank, run or deadlock.
fact() {
    sed -n "s/^#$1\t//p" events.txt | paste -s -d ' '
}

# line_of SOURCE TEXT: the number of the line that holds it.
line_of() {
    grep -n -F "$2" "$PROGRAMS/$1" | cut -d : -f 1
}
