# What the benchmark's sections share. They run in a folder that holds NAME.hlt for each workload.
# shellcheck shell=bash

# shellcheck source=../../traces/workloads/nine.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../traces/workloads/nine.sh"
export LC_ALL=C

heading() {
    printf '\n== %s\n' "$1"
}

# Prints "WALL PROCESSOR", in seconds: each the least of $TRIES runs, 3 unless set, since other work
# only ever adds to them. Processor time is that of all threads and child processes, in the kernel too.
measure() {
    local try times TIMEFORMAT='%3R %3U %3S'
    times=$(for ((try = 0; try < ${TRIES:-3}; try++)); do
        { time "$@" >/dev/null 2>&3; } 3>&2 2>&1 || exit
    done) || return
    awk 'NR == 1 || $1 < wall { wall = $1 }
        NR == 1 || $2 + $3 < processor { processor = $2 + $3 }
        END { print wall, processor }' <<<"$times"
}

# The wall-clock time alone.
seconds() {
    local times
    times=$(measure "$@") && echo "${times% *}"
}

# ratios "WALL PROCESSOR" "WALL PROCESSOR": the first over the second, in both.
ratios() {
    echo "$1 $2" | awk '{ print $1 / $3, $2 / $4 }'
}

calculate() {
    awk "BEGIN { printf \"%.9g\", $1 }"
}

# Both times of a workload under `valgrind --tool=none`. A host's speed drifts, so ask each time.
baseline() {
    measure workload "$1" valgrind -q --tool=none
}

# table MEAN DECIMALS HEADING...: prints rows of a name and numbers, and their means, which are
# "arithmetic" or "geometric".
table() {
    local mean=$1 decimals=$2
    shift 2
    awk -v mean="$mean" -v decimals="$decimals" -v headings="$(IFS='|' && echo "$*")" '
        function width(i) { return 2 + (length(heading[i]) > 8 ? length(heading[i]) : 8) }
        function cell(i, value) { printf "%" width(i) "." decimals "f", value }
        BEGIN {
            columns = split(headings, heading, "|")
            printf "%-10s", ""
            for (i = 1; i <= columns; i++) printf "%" width(i) "s", heading[i]
            print ""
        }
        {
            printf "%-10s", $1
            for (i = 1; i <= columns; i++) {
                cell(i, $(i + 1))
                sum[i] += mean == "geometric" ? log($(i + 1)) : $(i + 1)
            }
            print ""
        }
        END {
            printf "%-10s", mean == "geometric" ? "geo. mean" : "mean"
            for (i = 1; i <= columns; i++) cell(i, mean == "geometric" ? exp(sum[i] / NR) : sum[i] / NR)
            print ""
        }'
}

# sweep NAME [OPTION...]: 256 tables on that workload, into a new NAME.db.
sweep() {
    local name=$1
    shift
    rm -f "$name.db"
    "$HOTLOOP" sweep "$name.hlt" --db "$name.db" --vary entries=16..2048:x2 --vary ways=1,2,4,8 \
        --vary hash=xor,skewed --vary policy=admit,lfu,space-saving,misra-gries "$@" 2>/dev/null
}
