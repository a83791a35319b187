#!/usr/bin/env bats
# Files in stored/ were written by the release that brought in their version. Never make them anew.
# They are runs of ../interpose/programs/, which are not here to give names.

load ../../support/helpers
load ../interpose/events

STORED=$BATS_TEST_DIRNAME/stored

@test "a deadlocked run of version 1 opens, with its cycle" {
    list "$STORED/opposite-1.hle"
    assert_equal "$(fact program), $(fact ending), $(fact deadlock)" \
        "./hangs, the program deadlocked, 1:mutex 2:mutex"
    assert_equal "$(events 'type == "mutex"' 'thread, kind')" "1 acquire, 2 acquire, 2 wait, 1 wait"
}

@test "an MPI rank of version 1 opens whole" {
    list "$STORED/rank-1.hle"
    assert_equal "$(fact rank), $(fact ending)" "2/3, the program exited with status 0"
    assert_equal "$(events 'communicator == 0 && kind ~ /post|receive/' 'peer, tag, bytes')" "-1 -1 80, 0 7 24"
    assert_equal "$(count 'kind == "sent"') $(count 'text == "MPI_Irecv"')" "20 20"
}
