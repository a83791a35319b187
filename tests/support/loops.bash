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

# crowded_loop HEAD COUNT: the same for the path "NNT", whose branches are the last 3 of its 8
# instructions. It takes (COUNT + 2) * 8.
crowded_loop() {
    awk -v head=$(($1)) -v count="$2" 'BEGIN {
        for (i = 0; i <= count; i++) {
            printf "1 0x%x not-taken 0x%x 6\n", head + 5, head + 6
            printf "1 0x%x not-taken 0x%x 1\n", head + 6, head + 7
            printf "1 0x%x taken 0x%x 1\n", head + 7, head
        }
        printf "1 0x%x ret 0x1 8\n", head + 9
    }'
}
