#!/usr/bin/env bats
# No other user reads a program's arguments in a database.

load ../../support/helpers
load ../threads/races/races

# old_database NAME MODE
old_database() {
    cp "$BATS_TEST_DIRNAME/saved-1.db" "$1"
    chmod "$2" "$1"
}

# assert_file NAME MODE HOLDS: the last says whether the secret is among the file's bytes.
assert_file() {
    assert_equal "$(stat -c %a "$1") $(grep -qa hunter2 "$1" && echo yes || echo no)" "$2 $3"
}

@test "each writer makes a readable database private, and keeps arguments out of a shared one" {
    hotloop threads -o run.hle -- true --password=hunter2
    quickly --db races.db -- true --password=hunter2
    hotloop locks run.hle --db threads.db
    local writer
    for writer in "quickly --db @ -- true --password=hunter2" "hotloop locks run.hle --db @" \
        "hotloop diagnose run.hle --db @" "hotloop merge races.db --db @" "hotloop merge threads.db --db @"; do
        echo "$writer"
        old_database readable.db 644
        ${writer/@/readable.db}
        assert_file readable.db 600 yes
        old_database shared.db 664
        ${writer/@/shared.db}
        assert_file shared.db 664 no
    done
    assert_file threads.db 600 yes
}

@test "checks without their arguments do not replace each other, and reading changes no mode" {
    touch shared.db
    chmod 660 shared.db
    quickly --db shared.db -- true one
    quickly --db shared.db -- true two
    assert_equal "$(sqlite3 shared.db "SELECT count(*) FROM race_checks WHERE command GLOB '*true ... (*'")" 2
    chmod 644 shared.db
    hotloop diagnose shared.db
    assert_file shared.db 644 no
}
