#!/usr/bin/env bats
# hotloop merge and sweep --shard; and the database as a stored format.
# Slow suite: about 6 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
}

setup() {
    copy_study_inputs
    printf '[study]\ntraces = ?.hlt\ninterval = 8000\n[variant v]\nentries = 8, 12, 16, 32\n' >s.ini
}

@test "shards share out the points, and merge to the rows of one run" {
    hotloop sweep --study s.ini --db whole.db
    for i in 1 2 3; do
        assert_json .ran 2 sweep --study s.ini --shard $i/3 --db "part $i.db"
        assert_json .ran 0 sweep --study s.ini --shard $i/3 --db "part $i.db"
    done
    cp "part 3.db" before.db
    assert_short_merge '[.gained, .missing, [.unfinished[] | [.trace, .entries]]]' \
        '[4,2,[["a.hlt",32],["b.hlt",8]]]' "part 3.db" "part 1.db" --db r.db
    run --separate-stderr -1 hotloop merge "part 1.db" --db r.db
    assert_equal "$(xargs <<<"$output")" "trace entries status a.hlt 32 missing b.hlt 8 missing"
    assert_json '[.gained, .done, .missing, .impossible]' '[2,6,0,2]' merge part*.db --db r.db
    assert_same_rows r.db whole.db
    assert_json .gained 0 merge part*.db whole.db r.db --db r.db
    assert_same_rows r.db whole.db
    cmp "part 3.db" before.db
    assert_json .ran 0 sweep --study s.ini --db r.db
}

@test "kill -9 at any write of a merge loses no point, and leaves each file in or out" {
    cc -D_GNU_SOURCE -shared -fPIC "$ROOT/tests/sim/study/kill_on_write.c" -o kill.so
    for i in 1 2 3; do hotloop sweep --study s.ini --shard $i/3 --db $i.db; done
    hotloop sweep --study s.ini --db whole.db
    all_rows whole.db >whole.txt
    sums=$(cksum 2.db 3.db) step=$(is_full && echo 1 || echo 11) seen=()
    for ((write = 1; ; write += step)); do
        cp 1.db r.db
        run env FATAL_WRITE=$write LD_PRELOAD=./kill.so ASAN_OPTIONS=verify_asan_link_order=0 \
            "$HOTLOOP" merge 2.db 3.db --db r.db
        ((status)) || break
        assert_equal "$status" 137
        kept=$(hotloop query r.db 'SELECT count(*) FROM results' --csv | tail -n 1)
        seen[kept]=1
        assert_json .gained $((6 - kept)) merge 2.db 3.db --db r.db
        all_rows r.db | diff - whole.txt
    done
    assert_equal "${!seen[*]}" "2 4" # a shard has two points
    assert_equal "$(cksum 2.db 3.db)" "$sums"
}

@test "merges and a sweep can fill one database at once" {
    for i in 1 2; do hotloop sweep --study s.ini --shard $i/3 --db $i.db; done
    pids=()
    for words in "merge 1.db" "merge 2.db 1.db" "sweep --study s.ini --shard 3/3"; do
        # shellcheck disable=SC2086 # several words
        "$HOTLOOP" $words --db r.db 2>>log 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]::2}"; do wait "$pid" || (($? == 1)); done # until the others have ended
    wait "${pids[2]}"
    assert_equal "$(grep -c 'now has' log)" 2
    hotloop sweep --study s.ini --db whole.db
    assert_same_rows r.db whole.db
}

@test "more shards than points leave some idle and none out" {
    for i in 1 2 3 4 5; do hotloop sweep a.hlt b.hlt --shard $i/5 --db $i.db; done
    assert_json '[.gained, .missing]' '[2,0]' merge ./?.db --db all.db
}

@test "done beats failed and failed beats missing, in any order" {
    grid=(a.hlt b.hlt --model faulty.so --set seed=13)
    run -1 hotloop sweep "${grid[@]}" --db failed.db
    MENDED=. hotloop sweep "${grid[@]}" --shard 1/2 --db half.db
    run -1 hotloop merge failed.db half.db --db 1.db
    run -1 hotloop merge half.db failed.db --db 2.db
    assert_sql 1.db 'SELECT trace, status, reason NOTNULL FROM results ORDER BY 1' 'a.hlt|done|0 b.hlt|failed|1'
    assert_same_rows 1.db 2.db
}

@test "foreign, newer and missing files are refused by every command, and left alone" {
    hotloop sweep a.hlt --db good.db
    cp good.db newer.db
    sqlite3 newer.db 'PRAGMA user_version = 2'
    sqlite3 other.db 'CREATE TABLE results (a)'
    echo >byte.db
    seq 1000 >text.db
    mkdir folder.db
    sums=$(cksum {newer,other,byte,text}.db)
    for db in newer other byte text folder; do
        why="$db.db: not a hotloop results database"
        [[ $db != newer ]] || why="newer.db: database version 2 needs a later hotloop"
        assert_refuses 1 "$why" sweep a.hlt --db $db.db
        assert_refuses 1 "$why" tune a.hlt --overlap 0.5 --db $db.db
        assert_refuses 1 "$why" merge good.db --db $db.db
        assert_refuses 1 "$why" merge good.db $db.db --db r.db
        assert_refuses 1 "$why" query $db.db 'SELECT 1'
        assert_refuses 1 "$why" pareto $db.db
    done
    assert_equal "$(cksum {newer,other,byte,text}.db)" "$sums"
    assert_refuses 1 "none.db: cannot open: No such file" merge none.db --db r.db
    assert_refuses 1 "r.db: cannot open: No such file" merge --db r.db
    assert_refuses 1 "no files to merge" merge --db good.db
    [[ ! -e r.db ]]
}

@test "names that SQLite would take for something else are plain files" {
    hotloop sweep a.hlt --db :memory:
    hotloop merge :memory: --db 'file:x?mode=ro'
    assert_sql './file:x?mode=ro' 'SELECT trace FROM results' a.hlt
}

@test "rows from before a key and a score were added still match their points" {
    hotloop sweep a.hlt --vary entries=8,16 --db old.db
    sqlite3 old.db "
        DROP VIEW means; DROP VIEW results; DROP VIEW interval_results; DROP VIEW all_points;
        DELETE FROM columns WHERE name IN ('ageing', 'recall');
        ALTER TABLE designs DROP ageing; ALTER TABLE points DROP recall; ALTER TABLE intervals DROP recall;
        UPDATE designs SET config = replace(config, 'ageing=0,', '')"
    hotloop sweep a.hlt --set entries=32 --db merged.db
    hotloop merge old.db --db merged.db
    assert_json .ran 0 sweep a.hlt --vary entries=8..32:x2 --db merged.db
    assert_json .ran 2 sweep a.hlt --vary entries=8,16 --vary ageing=0,100 --db old.db
    assert_sql old.db 'SELECT ageing, count(*), count(recall) FROM results GROUP BY 1' '0|2|0 100|2|2'
}

@test "a later release's keys, scores and tables are carried along" {
    hotloop sweep a.hlt --db later.db
    sqlite3 later.db "
        INSERT INTO columns VALUES ('banks', 'key', 'INTEGER', 0), ('joules', 'score', 'REAL', 1);
        ALTER TABLE designs ADD banks INTEGER; ALTER TABLE points ADD joules REAL;
        ALTER TABLE intervals ADD joules REAL; CREATE TABLE synthesis AS SELECT 7 AS luts;
        UPDATE designs SET banks = 3, config = config || ',banks=3', version = '9.0';
        UPDATE points SET joules = 2.5"
    hotloop merge later.db --db r.db
    assert_json .ran 1 sweep a.hlt --db r.db
    assert_sql r.db 'SELECT banks, joules FROM means ORDER BY version' '| 3|2.5'
    assert_json .ran 1 sweep a.hlt --db later.db
    assert_sql later.db 'SELECT luts FROM synthesis' 7
}

# Written by 0.1.0 from tests/support/example.txt, whose header gives the counts 2, 2, 1, 1 and 1.
# Never write it anew.
@test "a database of version 1 opens, merges and takes new points" {
    cp "$ROOT/tests/sim/study/saved-1.db" old.db
    import_text example.hlt <"$ROOT/tests/support/example.txt"
    hotloop merge old.db --db merged.db
    assert_json '[.front[].entries]' '[2,8]' pareto old.db --score ceiling
    hotloop sweep example.hlt --set entries=16 --interval 40 --db old.db
    for db in old.db merged.db; do
        assert_json '[.rows[][]]' '["two ways",2,4,"two ways",8,7]' query $db \
            'SELECT variant, entries, round(7 * ceiling) FROM means WHERE entries < 16 ORDER BY 2'
        assert_sql $db 'SELECT status FROM all_points WHERE entries = 3' impossible
        assert_sql $db 'SELECT DISTINCT start FROM interval_results ORDER BY 1' '0 40'
    done
}
