#!/usr/bin/env bats
# A command line can hold a password, so the files that store one are for their owner alone.
# Slow suite: about 7 s.

load ../../support/helpers

modes() {
    stat -c %a "$@" | sort -u
}

@test "recordings, imports and saved race reports are private, even in place of a public file" {
    umask 022
    for _ in new replaced; do
        hotloop record -o run.hlt -- env true
        hotloop threads -o run.hle -- env true
        hotloop races --save run.xml -- true
        import_text text.hlt <"$ROOT/tests/support/example.txt"
        assert_equal "$(modes run.hlt run.1.hlt run.hle run.1.hle run.xml text.hlt)" 600
        chmod 644 ./*
    done
}

@test "a new database is private, and one that its owner has shared stays so" {
    umask 022
    hotloop threads -o run.hle -- true
    hotloop locks run.hle --db results.db
    assert_equal "$(modes results.db)" 600
    chmod 640 results.db
    hotloop threads -o run.hle -- true
    hotloop locks run.hle --db results.db
    assert_equal "$(modes results.db)" 640
}
