# The database's tables of threads and races, whose columns come from the tables of fields.

load ../../support/helpers

STORED=$ROOT/tests/traces/events/stored
XML=$ROOT/tests/sim/threads/races

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    hotloop locks "$STORED/opposite-1.hle" --db old.db >/dev/null 2>&1
    hotloop races --from "$XML/helgrind.xml" --db old.db >/dev/null
}

# As if the file came from a release that lacked these two.
drop_columns() {
    sqlite3 old.db 'ALTER TABLE deadlock_steps DROP wants; ALTER TABLE races DROP suppression'
}

@test "version 1's columns are all there, in their order" {
    while read -r table columns; do
        run -0 sqlite3 old.db "SELECT group_concat(name, ' ') FROM pragma_table_info('$table')
            WHERE instr(' $columns ', ' ' || name || ' ')"
        [ "$output" = "$columns" ]
    done <"$BATS_TEST_DIRNAME/columns-1.txt"
}

@test "storing in an older file adds the columns that it lacks, and keeps its rows" {
    local races
    races=$(sqlite3 old.db 'SELECT count(*) FROM races')
    drop_columns
    hotloop locks "$STORED/rank-1.hle" --db old.db >/dev/null 2>&1
    run -1 hotloop races --from "$XML/drd.xml" --db old.db
    [ "$(sqlite3 old.db 'SELECT count(*), count(wants) FROM deadlock_steps')" = "2|0" ]
    [ "$(sqlite3 old.db 'SELECT count(*) FROM races WHERE race_check = 1 AND suppression ISNULL')" = "$races" ]
    [ "$(sqlite3 old.db 'SELECT count(suppression) > 0 FROM races WHERE race_check = 2')" = 1 ]
}

@test "an older file merges into a new one, and a new one into it" {
    cp old.db new.db
    drop_columns
    hotloop merge old.db --db from-old.db
    [ "$(sqlite3 from-old.db 'SELECT count(*), count(wants) FROM deadlock_steps')" = "2|0" ]
    local query='SELECT rank, variable, count FROM races'
    [ "$(sqlite3 from-old.db "$query")" = "$(sqlite3 new.db "$query")" ]
    sqlite3 old.db 'DELETE FROM thread_runs; DELETE FROM deadlock_steps'
    hotloop merge new.db --db old.db
    [ "$(sqlite3 old.db 'SELECT count(*), count(wants) FROM deadlock_steps')" = "2|2" ]
}
