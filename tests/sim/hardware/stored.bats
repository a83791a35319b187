#!/usr/bin/env bats
# A dump of each version. Never make them anew.

load ../../support/helpers

# The driver of 0.1.0 read it off the block. The program was tests/rtl/block/firmware.c, whose counts
# are worked out in firmware.bats there.
@test "a dump of version 1 opens whole" {
    assert_json '[.complete, .config.entries, .formed, [.paths[].estimate], [.paths[].folded]]' \
        '[true,256,6195,[2999,1000,1000,699,399,98],[false,false,false,true,true,false]]' \
        decode "$BATS_TEST_DIRNAME/saved-1.dump"
}

# Loops of 1,000, 300 and 30 turns went through two entries that drain exactly.
@test "a dump of version 2 opens whole, with its records" {
    assert_json '[.complete, .config.drain_period, .formed, [.paths[].estimate]]' \
        '[true,1,1330,[1000,300,30]]' decode "$BATS_TEST_DIRNAME/saved-2.dump"
}
