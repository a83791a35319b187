#!/usr/bin/env bats
# Files in stored/ were written by the release that brought in their version. Never make them anew.

load ../../support/helpers

STORED=$BATS_TEST_DIRNAME/stored

# A recording of ../recorder/programs/nest.s, whose counts are worked out in counts.bats there.
@test "a recorded trace of version 1 opens whole" {
    assert_json '[.complete, .command, .architecture, .ending, .branches, .instructions]' \
        '[true,["./nest"],"x86-64","the program exited with status 7",130,269]' info "$STORED/nest-1.hlt"
    assert_json '.modules | map([.start, .build_id])' \
        '[["0x401000","036676cc779d09a9a55edfa1f196a1d47ef36f8f"]]' info "$STORED/nest-1.hlt"
    assert_json '[.paths[].count]' '[30,20,9,5,4]' profile "$STORED/nest-1.hlt"
}

@test "an imported trace of version 1 opens whole, with its gap and its flaw" {
    diff <(hotloop dump "$STORED/example-1.hlt" | grep -v '^# [ti]') - <<TEXT
$(grep -v '^#' "$ROOT/tests/support/example.txt" | tr -s ' ')
# gap
2 0xffffffff80000010 ijump 0xffffffff80000000 4294967295
2 0xffffffff80000004 icall 0x10 1
TEXT
    assert_json .complete false info "$STORED/example-1.hlt"
}

# A recording of ../recorder/programs/locking.c from main on. Its program is not here to give names.
@test "a trace of version 1 with thread events opens whole, for branches and for events" {
    assert_json '[.complete, .threads]' '[true,5]' info "$STORED/locking-1.hlt"
    assert_json '[.paths[:2][].count]' "[$((1000 * 28)),$((1000 * 8))]" profile "$STORED/locking-1.hlt"
    assert_json '[.complete, (.locks[] | .acquisitions, .threads), .critical_sections[0].paths[0].count]' \
        '[true,1000,4,8000]' locks "$STORED/locking-1.hlt"
}

# Worked out with libxxhash alone, by the recipe in docs/paths.md.
@test "path ids stay as they are" {
    assert_json '.paths[] | select(.outcomes == "TT").id' d8b9f238f61fd503 profile "$STORED/example-1.hlt"
}
