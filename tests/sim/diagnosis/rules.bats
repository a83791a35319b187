#!/usr/bin/env bats
# Users' own rules, bad ones too, and what the command does with its files.
# shellcheck disable=SC2016 # the dollars are for jq and for a later shell

load ../../support/helpers
load ../../support/loops
load findings

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export XDG_CONFIG_HOME=$PWD/config
    { loop 0x1000 3000 && loop 0x2000 7000; } | import_text t.hlt
}

# assert_bad STATUS PART LINE...: a rule of these lines is refused, by its file's name.
assert_bad() {
    printf '%s\n' "${@:3}" >bad.ini
    assert_refuses "$1" "$2" diagnose t.hlt --no-detector --rules bad.ini
    assert_contains "${stderr-}" "hotloop: bad.ini:"
}

@test "the manual's rule works from a file, a folder and the user's own folder" {
    mkdir -p mine config/hotloop
    sed -n '/^```ini/,/^```$/p' "$ROOT/docs/rules.md" | grep -v '^```' >mine/long-trips.ini
    echo 'not a rule' >mine/notes.txt
    expected='.title == "A loop makes 7,002 trips each time" and .evidence == "It holds 70.0% of the instructions."'
    diagnose t.hlt --rules mine/long-trips.ini
    assert_fires long-trips "$expected"
    diagnose t.hlt --rules mine
    assert_fires long-trips "$expected"
    mv mine config/hotloop/rules
    diagnose t.hlt
    assert_fires long-trips "$expected"
}

@test "a rule replaces the shipped one of its name, and the manual lists those" {
    sed 's/^threshold.*/threshold = 50%/' "$ROOT/sim/diagnosis/rules/two-paths.ini" >two-paths.ini
    heads='[.findings[] | select(.rule == "two-paths").values.head]'
    assert_json "$heads" '["0x2000","0x1000"]' diagnose t.hlt
    assert_json "$heads" '["0x2000"]' diagnose t.hlt --rules two-paths.ini
    for rule in "$ROOT"/sim/diagnosis/rules/*.ini; do
        grep -qF "\`$(basename "$rule" .ini)\`" "$ROOT/docs/rules.md"
    done
}

@test "messages style numbers, and leave out what is null" {
    cat >styles.ini <<'RULE'
query = SELECT NULL AS share, -1234567 AS n, 0.12345 AS x, 0.0021 AS t, NULL AS none
    -- a comment; and # is no comment here
    , 'a # b' AS text
title = {n} {n:plain} {x} {x:percent} {x:decimal} {t:seconds}
    [gone {none}] [kept {text}] {{x}} [[{none}]]
RULE
    diagnose t.hlt --rules styles.ini
    assert_equal "$(jq -r '.findings[] | select(.rule == "styles").title' found.json)" \
        '-1,234,567 -1234567 0.123 12.3% 0.123 2.1 ms kept a # b {x} [?]'
}

@test "errors come first, then findings by share, and --top keeps the first" {
    printf 'severity = error\nquery = SELECT 0.01 AS share\ntitle = t\n' >grave.ini
    assert_json '[.findings[].rule]' '["grave","two-paths"]' diagnose t.hlt --rules grave.ini --top 2
    assert_contains "$(hotloop diagnose t.hlt --top 1)" "the first 1 of 4 findings"
}

@test "a bad rule is refused with its file and its cause" {
    good='query = SELECT 1 AS share WHERE false'
    assert_bad 2 "bad.ini:1: unknown key 'qeury'; did you mean 'query'?" 'qeury = x'
    assert_bad 2 "bad.ini:2: 'title' is given twice" 'title = a' 'title = b'
    assert_bad 2 "no key came before" '  SELECT 1'
    assert_bad 2 "no sections" '[rule]'
    assert_bad 2 "has no query" 'title = t'
    assert_bad 2 "has no title" "$good"
    assert_bad 2 "threshold: '0.05' is not a share" "$good" 'title = t' 'threshold = 0.05'
    assert_bad 2 "severity: 'fatal' is not" "$good" 'title = t' 'severity = fatal'
    assert_bad 2 "time_limit: 'nan' is not" "$good" 'title = t' 'time_limit = nan'
    assert_bad 2 "no such table: lops" 'query = SELECT * FROM lops' 'title = t'
    assert_bad 2 "no column named 'share'" 'query = SELECT 1' 'title = t'
    assert_bad 2 "'share' is text" "query = SELECT 'half' AS share" 'title = t'
    assert_bad 2 "not :limit" 'query = SELECT :limit AS share' 'title = t'
    assert_bad 2 "title: unknown column 'shar'; did you mean 'share'?" "$good" 'title = {shar}'
    assert_bad 2 "advice: unknown style 'percnt'" "$good" 'title = t' 'advice = {share:percnt}'
    assert_bad 2 "'}' after '{'" "$good" 'title = {share'
    assert_bad 2 "']' after '['" "$good" 'title = [{share}'
    assert_refuses 1 "none.ini: No such file" diagnose t.hlt --rules none.ini
}

@test "a rule can only read, and only for so long" {
    for sql in 'DELETE FROM loops RETURNING share' "ATTACH 'made.db' AS made" "VACUUM INTO 'made.db'" \
        'PRAGMA query_only = OFF'; do
        assert_bad 2 "can only read" "query = $sql" 'title = t'
    done
    [[ ! -e made.db ]]
    assert_bad 2 "one SQL statement" 'query = SELECT 1 AS share; DROP TABLE loops' 'title = t'
    endless='query = WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)'
    assert_bad 1 "time_limit of 0.1 seconds" "$endless SELECT max(i) AS share FROM n" 'title = t' 'time_limit = 0.1'
    assert_bad 1 "more than 10000" "$endless SELECT 1 AS share FROM n" 'title = t'
    assert_bad 1 "too big" 'query = SELECT length(randomblob(1e8)) AS share' 'title = t'
}

@test "users' text stays text in messages, links, CSV, SQL and the command to paste" {
    name="=it's a \$(trace) {share}.hlt"
    mv t.hlt "$name"
    cat >odd.ini <<'RULE'
query = SELECT 1 AS share, '=<b>&{share}[' || char(27) AS text
title = {text}
link = view=loop&function={text}
RULE
    diagnose "$name" --rules odd.ini --db kept.db
    assert_fires odd '.title == "=<b>&{share}[\u001b" and .link == "#view=loop&function=%3D%3Cb%3E%26%7Bshare%7D%5B%1B"'
    assert_equal "$(sqlite3 kept.db 'SELECT subject FROM profiles')" "$(pwd -P)/$name"
    assert_contains "$(hotloop diagnose "$name" --rules odd.ini --csv)" "\"'$name\",\"'=<b>"
    screen=$(hotloop diagnose "$name" --rules odd.ini --top 1)
    assert_contains "$screen" 'warning: =<b>&{share}[? [odd]'
    eval "set -- $(sed -n 's/^ *See: //p' <<<"$screen")"
    assert_equal "$3|$4|${5:0:10}" "$name|--link|#view=loop"
}

@test "kept facts give the same findings, and diagnosing again replaces them" {
    same='[.findings[] | [.rule, .share, .evidence, .link]]'
    direct=$(hotloop diagnose t.hlt --db kept.db --json | jq -c "$same")
    diagnose t.hlt --db kept.db
    before=$(cksum <kept.db)
    assert_json "$same" "$direct" diagnose kept.db
    assert_equal "$(cksum <kept.db)" "$before"

    counts='SELECT count(*) FROM loops UNION ALL SELECT count(*) FROM audits'
    diagnose t.hlt --db kept.db --preset tiny
    assert_equal "$(sqlite3 kept.db "$counts" | xargs)" "2 2"
    loop 0x3000 10 | import_text t.hlt
    diagnose t.hlt --db kept.db
    assert_equal "$(sqlite3 kept.db "$counts" | xargs)" "1 1"
}

@test "a database of the first release is read as it is" {
    cp "$ROOT/tests/sim/study/saved-1.db" old.db
    diagnose old.db
    cmp old.db "$ROOT/tests/sim/study/saved-1.db"
    assert_refuses 2 "inputs are only read" diagnose old.db --db ./old.db
}

@test "a file that cannot be diagnosed gets one line, and one given twice counts once" {
    echo precious >notes.txt
    sqlite3 foreign.db 'CREATE TABLE t (x)'
    assert_refuses 2 "usage: hotloop diagnose" diagnose
    assert_refuses 1 "none.hlt: No such file" diagnose t.hlt none.hlt
    assert_refuses 1 "notes.txt: not a trace, an event file or a results database" diagnose notes.txt
    assert_refuses 1 "foreign.db: not a hotloop results database" diagnose foreign.db
    assert_refuses 1 "notes.txt: not a hotloop results database" diagnose t.hlt --db notes.txt
    assert_equal "$(<notes.txt)" precious
    assert_json '.findings | length' 4 diagnose t.hlt ./t.hlt
}

@test "a # is text in a message, and in quotes" {
    cat >pragma.ini <<'RULE'
query = SELECT 1 AS share, 'a #b ;c' AS text # a comment
title = Loop #1 isn't fast ; see issue #42, it's a comment
evidence = "{text} ; too" ; a comment
# a comment
advice = Put #pragma omp parallel for, or
    #pragma omp simd, above it.
RULE
    diagnose t.hlt --no-detector --rules pragma.ini
    assert_equal "$(jq -r '.findings[] | select(.rule == "pragma") | .title, .evidence, .advice' found.json)" \
        "Loop #1 isn't fast
a #b ;c ; too
Put #pragma omp parallel for, or #pragma omp simd, above it."
}

@test "a rule takes the letter cases and quotes that a configuration does" {
    mkdir mine
    printf '%s\n' 'Severity = "HINT" ; mild' "THRESHOLD = '5 %'# of the run" 'Time-Limit = 5' \
        'Query = "SELECT 0.5 AS share"' 'TITLE = #{share:Percent}' >mine/LOUD.INI
    diagnose t.hlt --no-detector --rules mine
    assert_fires LOUD '.severity == "hint" and .title == "#50.0%"'
}
