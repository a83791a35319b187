# Writes loops in the text form, for traces whose true counts are known.
# shellcheck shell=bash

# loop HEAD COUNT [INSNS]: the closed path "T", COUNT times. It takes (COUNT + 2) * INSNS
# instructions: one back edge opens the first path, and a return keeps it apart from the next loop.
loop() {
    awk -v head=$(($1)) -v count="$2" -v insns="${3-10}" 'BEGIN {
        for (i = 0; i <= count; i++) printf "1 0x%x taken 0x%x %d\n", head + 8, head, insns
        printf "1 0x%x ret 0x1 %d\n", head + 9, insns
    }'
}
