#!/usr/bin/env bats
# A dump that the driver of 0.1.0 read off the block. Never make it anew.

load ../../support/helpers

# The program was tests/rtl/block/firmware.c, whose counts are worked out in firmware.bats there.
@test "a dump of version 1 opens whole" {
    assert_json '[.complete, .config.entries, .formed, [.paths[].estimate], [.paths[].folded]]' \
        '[true,256,6195,[2999,1000,1000,699,399,98],[false,false,false,true,true,false]]' \
        decode "$BATS_TEST_DIRNAME/saved-1.dump"
}
