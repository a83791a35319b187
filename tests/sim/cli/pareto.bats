#!/usr/bin/env bats
# hotloop pareto, on a database whose costs and scores are planted.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
    printf '[vary]\nentries = 4..32:x2\n[variant z <&> "ours"]\n[variant base]\npolicy = lfu\n' >s.ini
    hotloop sweep a.hlt b.hlt --study s.ini --db r.db
    sqlite3 r.db "
        WITH planted (policy, entries, mean) AS (VALUES
            ('admit', 4, 0.5), ('admit', 8, 0.7), ('admit', 16, 0.7), ('admit', 32, 0.9),
            ('lfu', 4, 0.4), ('lfu', 8, 0.35), ('lfu', 16, 0.8), ('lfu', 32, 0.6))
        UPDATE points SET storage_bits = 256 * entries, overlap = mean + iif(trace = 1, -0.1, 0.1),
                          count_error = mean, dropped = 100 - entries
        FROM designs d JOIN planted USING (policy, entries) WHERE d.id = design"
}

setup() {
    copy_study_inputs
    cp "$BATS_FILE_TMPDIR/r.db" .
}

FRONT='[.front[] | "\(.policy) \(.entries)"] | join(", ")'

# svg XPATH
svg() {
    xmllint --xpath "$1" f.svg
}

@test "each variant has a front of its own, in the study's order" {
    assert_json "$FRONT" "admit 4, admit 8, admit 32, lfu 4, lfu 16" pareto r.db
    assert_equal "$(hotloop pareto r.db | awk '$1 == "base" { print $2, $3 }' | xargs)" "1,024 0.400 4,096 0.800"
    assert_equal "$(hotloop pareto r.db --csv | wc -l)" 6
}

@test "the series, the score and the cost can be chosen" {
    assert_json "$FRONT" "admit 4, admit 8, lfu 16, admit 32" pareto r.db --by engine
    assert_json "$FRONT" "lfu 4, lfu 8" pareto r.db --by engine --score count_error
    assert_json "$FRONT" "admit 32" pareto r.db --by engine --cost dropped -o f.svg
    assert_json '[.front[].overlap]' '[0.5,0.9]' pareto r.db --where "trace = 'b.hlt' AND policy = 'lfu' -- why not"
    assert_refuses 2 "unknown column 'overlpa'; did you mean 'overlap'?" pareto r.db --score overlpa
    assert_refuses 2 "no such column: nope" pareto r.db --where 'nope = 1'
    assert_refuses 1 "no results to compare" pareto r.db --where 'entries = 5'
}

@test "a design with a failed point is left out, and that is said" {
    sqlite3 r.db "UPDATE points SET status = 'failed' WHERE trace = 1 AND overlap > 0.75"
    run --separate-stderr -0 hotloop pareto r.db --json
    assert_equal "$(jq -r "$FRONT" <<<"$output")" "admit 4, admit 8, lfu 4, lfu 16"
    assert_contains "$stderr" "left out 1 design not done on every trace"
}

@test "results of different windows are not put on one front" {
    hotloop sweep a.hlt --count 1000 --db r.db
    assert_refuses 2 "the results differ in their setup" pareto r.db
    assert_json .designs 9 pareto r.db --by count
    assert_json .designs 1 pareto r.db --where 'count = 1000'
}

@test "scores against different truths are not put on one front" {
    hotloop sweep a.hlt --vary weight=count,instructions --vary closed_only=no,yes --db w.db
    assert_refuses 2 "the results differ in their closed_only" pareto w.db --by weight
    assert_refuses 2 "the results differ in their weight" pareto w.db --by closed_only
    assert_json '.front | length' 2 pareto w.db --by weight --where "closed_only = '0'"
    hotloop sweep a.hlt --vary cut_paths=no,yes --vary signature_bits=4,8 --db c.db
    assert_refuses 2 "differ in their signature_bits" pareto c.db --by cut_paths
    hotloop pareto c.db --where "cut_paths = 0"
}

@test "the plot is well formed, with marks in their places on a logarithmic axis" {
    hotloop pareto r.db -o f.svg
    assert_equal "$(svg 'count(//*[@class="front"])') $(svg 'count(//*[local-name()="circle"])')" "5 3"
    assert_equal "$(svg 'string((//*[local-name()="text"])[last() - 1])')" 'z <&> "ours"'
    x_of() { svg "string(//*[text()='$1']/@x)"; }
    y_of() { svg "substring-before(substring-after(//*[text()='$1']/preceding-sibling::*[1]/@d, ' '), 'H')"; }
    for place in "1K 0.5" "2K 0.7" "8K 0.9" "1K 0.4" "4K 0.8"; do
        assert_contains "$(svg '//*[@class="front"]/@d')" "M$(x_of "${place% *}") $(y_of "${place#* }")m"
    done
    awk -v a="$(x_of 1K)" -v b="$(x_of 2K)" -v d="$(x_of 8K)" 'BEGIN { exit (d - a - 3 * (b - a)) ^ 2 > 0.01 }'
}

@test "one design, or a cost of 0, still makes a plot" {
    for choice in "--where=entries = 4 AND policy = 'lfu'" --cost=closed_only --score=ageing; do
        hotloop pareto r.db "$choice" -o f.svg
        xmllint --noout f.svg
        run -1 grep -E 'nan|inf' f.svg
    done
}

@test "a design that drains nothing stands apart, left of a logarithmic axis" {
    sqlite3 r.db "UPDATE points SET drain_rate = iif(storage_bits = 1024, 0, storage_bits)"
    assert_json "$FRONT" "admit 4, admit 8, admit 32, lfu 4, lfu 16" pareto r.db --cost drain_rate
    hotloop pareto r.db --cost drain_rate -o f.svg
    x_of() { svg "string(//*[text()='$1']/@x)"; }
    assert_contains "$(svg '//*[@class="front"]/@d')" "M$(x_of 0).00 "
    awk -v z="$(x_of 0)" -v a="$(x_of 2K)" -v b="$(x_of 4K)" -v c="$(x_of 8K)" \
        'BEGIN { exit !(z + 20 < a && (c - 2 * b + a) ^ 2 < 0.01) }'
}

@test "a failure keeps the old plot, and the database is never drawn over" {
    echo old >f.svg
    assert_refuses 2 "unknown column" pareto r.db --by nothing -o f.svg
    assert_equal "$(<f.svg)" old
    assert_refuses 2 "would destroy r.db" pareto r.db -o ./r.db
}

@test "the table and the plot say if a trace was incomplete" {
    hotloop pareto r.db -o f.svg >table
    run -1 grep incomplete table f.svg
    sqlite3 r.db 'UPDATE points SET complete = 0 WHERE trace = 1'
    hotloop pareto r.db -o f.svg >table
    assert_equal "$(head -n 1 table)" "From an incomplete trace."
    assert_equal "$(svg 'count(//*[text()="Storage (bits); from an incomplete trace"])')" 1
}
