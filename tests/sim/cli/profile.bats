#!/usr/bin/env bats
# hotloop profile, info and dump on the worked example, whose header gives its profile.

load ../../support/helpers

EXAMPLE=$ROOT/tests/support/example.txt

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    import_text e.hlt <"$EXAMPLE"
}

@test "the example has the profile in its header" {
    assert_equal "$(hotloop profile e.hlt --top 0 --json | jq -r '.paths[] |
        "\(.head) \(.latch) \(.outcomes) \(.count) \(.instructions) \(if .closed then "yes" else "no" end)"' | sort)" \
        "$(awk '/^#   0x/ { print $2, $3, $4, $5, $6, $7 }' "$EXAMPLE" | sort)"
}

@test "paths rank by count or by instructions" {
    assert_json '[.paths[].count]' '[2,2,1]' profile e.hlt --top 3
    assert_json '[.paths[].instructions]' '[12,8,6,5,3]' profile e.hlt --by instructions
    assert_json '.paths[0].share * 34 | round' 12 profile e.hlt --by instructions
}

@test "profile says how much of the run lies in paths" {
    total=$(awk '!/^#/ { n += $5 } END { print n }' "$EXAMPLE")
    assert_json '[.instructions, .path_instructions, .coverage]' "[$total,34,0.53125]" profile e.hlt
    assert_contains "$(hotloop profile e.hlt)" "hold 53.1% of the $total instructions"
}

# docs/paths.md defines the id; xxhsum cannot be seeded, so this is the value of a separate
# implementation of XXH64 on the words (0x138, 0x130, 0) with the seed 0x130.
@test "a path's id follows from its contents, whatever the order or the window" {
    filter='.paths[] | select(.head == "0x130" and .closed) | .id'
    assert_json "$filter" 24de3f9c3fe8590c profile e.hlt
    assert_json "$filter" 24de3f9c3fe8590c profile e.hlt --by instructions --skip-branches 14
}

@test "a window starts with no open path and no frames" {
    assert_json '[.paths[] | [.head, .outcomes, .count]]' '[["0x130","T",2],["0x130","NT",1]]' \
        profile e.hlt --skip-branches 11
}

@test "CSV has a row for each path, with the same values as JSON" {
    assert_equal "$(hotloop profile e.hlt --csv | cut -d, -f1-6)" "$(echo id,head,latch,outcomes,count,instructions
        hotloop profile e.hlt --json | jq -r '.paths[] | [.id, .head, .latch, .outcomes, .count, .instructions] | join(",")')"
}

@test "info counts each kind, and dump gives the lines back" {
    assert_json '.kinds | to_entries[] | select(.value > 0) | "\(.key) \(.value)"' \
        "$(for kind in taken not-taken call ret trap trap-ret; do echo "$kind $(grep -c "^1 [^ ]* $kind " "$EXAMPLE")"; done)" info e.hlt
    assert_equal "$(hotloop dump e.hlt | grep -v '^#')" "$(grep -v '^#' "$EXAMPLE" | tr -s ' ')"
}

@test "an empty trace has an empty profile" {
    import_text empty.hlt <<<'# thread pc kind next insns'
    assert_json '[.paths, .coverage, .complete]' '[[],0,true]' profile empty.hlt
    assert_json '[.branches, .threads]' '[0,0]' info empty.hlt
}

# Each call leaves a loop and then takes 40 random branches, which belong to no counted path.
@test "memory follows distinct paths, not the length of the trace" {
    gcc -O1 -x c - -o wander <<'EOF'
#define FOUR(x) x x x x
static unsigned long x = 1;
__attribute__((noinline)) static void wander(void) {
    for (volatile int i = 0; i < 3; i++) x = x * 6364136223846793005 + 1;
    unsigned long bits = x;
    FOUR(FOUR(if ((bits >>= 1) & 1 << 20) __asm__ volatile("nop"); __asm__ volatile("call 1f; jmp 2f; 1: ret; 2:");))
    FOUR(FOUR(if ((bits >>= 1) & 1 << 20) __asm__ volatile("nop"); __asm__ volatile("call 1f; jmp 2f; 1: ret; 2:");))
}
int main(int argc, char **argv) { for (long n = argc > 1 ? 1000000 : 100000; n--;) wander(); }
EOF
    hotloop record -o short.hlt -- ./wander
    hotloop record -o long.hlt -- ./wander long
    for length in short long; do
        command time -f %M -o "$length.kb" "$HOTLOOP" profile "$length.hlt" --function wander >/dev/null
    done
    (($(cat long.kb) * 2 < $(cat short.kb) * 3))
}
