#!/usr/bin/env bats
# hotloop tune, judged by detect and by whole grids.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../study/studies

setup_file() {
    make_study_inputs
}

setup() {
    copy_study_inputs
}

# assert_detect CONDITION: on the means that detect gives for t.ini.
assert_detect() {
    for trace in a.hlt b.hlt; do hotloop detect $trace --config t.ini --json; done |
        jq -se "{bits: .[0].storage_bits, overlap: (map(.model.overlap) | add / 2),
                 aliased: (map(.model.aliased) | add / 2)} | debug | .aliased < 0.01 and $1"
}

# A plain grid, as a user would sweep without tune.
sweep_grid() {
    hotloop sweep a.hlt b.hlt --vary entries=4..256:x2 --vary ways=2,4 --vary address_bits=12,14,24 \
        --vary signature_bits=4,8 --vary counter_bits=8,12 --set stack_depth=1,return_bits=4,queue_depth=4 --db grid.db
}

@test "the result reaches the overlap, in no more bits than any of a grid, and the RTL builds it" {
    hotloop tune a.hlt b.hlt --overlap 0.8 -o t.ini
    sweep_grid
    assert_detect ".overlap >= 0.8 and .bits <= $(sqlite3 grid.db \
        'SELECT min(storage_bits) FROM means WHERE overlap >= 0.8 AND aliased < 0.01')"
    assert_json '[.impossible, .to_run]' '[0,1]' sweep a.hlt --config t.ini --engine rtl --dry-run
    if is_full; then assert_json .agree true detect a.hlt --config t.ini --engine both; fi
}

@test "the result fits the bits, and is as good as any of a grid" {
    hotloop tune a.hlt b.hlt --max-bits 1500 >t.ini
    sweep_grid
    assert_detect ".bits <= 1500 and .overlap >= $(sqlite3 grid.db \
        'SELECT max(overlap) FROM means WHERE storage_bits <= 1500 AND aliased < 0.01')"
}

@test "pinned keys stay, and a database saves a second search its work" {
    search=(tune a.hlt --overlap 0.6 --set "ways=3,policy=lfu" --set counter_bits=17 --db r.db)
    first=$(hotloop "${search[@]}" --json)
    assert_equal "$(jq -c '[.met, .config.entries % 3, .sweeps <= 11]' <<<"$first")" '[true,0,true]'
    assert_sql r.db 'SELECT DISTINCT ways, policy, counter_bits FROM all_points' '3|lfu|17'
    assert_json '[.sweeps, .config]' "[0,$(jq -c .config <<<"$first")]" "${search[@]}"
    assert_json .config.entries 24 tune a.hlt --max-bits 5000 --set entries=24
}

@test "a target out of reach is said to be, and nothing is written" {
    echo old >t.ini
    run --separate-stderr -1 hotloop tune a.hlt --overlap 0.99 --max-bits 500 -o t.ini
    assert_contains "$stderr" "the target is out of reach"
    assert_equal "$(<t.ini)" old
    assert_refuses 1 "was small enough" tune a.hlt --max-bits 10
    # Heads are multiples of 64, so 4 bits of them tell none apart.
    assert_refuses 1 "kept aliased under 1%" tune a.hlt --max-bits 9000 \
        --set address_bits=4,signature_bits=2,key_bits=0,entries=16
}

@test "misuse gets one line" {
    assert_refuses 2 "give a target" tune a.hlt
    assert_refuses 2 "name the traces" tune --overlap 0.9
    for share in 90 0 nan 0,9; do assert_refuses 2 "is not a share" tune a.hlt --overlap $share; done
    assert_refuses 2 "the RTL can build nothing with these keys" tune a.hlt --overlap 0.9 --set policy=lru
    assert_refuses 2 "would destroy a.hlt" tune a.hlt --overlap 0.9 -o a.hlt
    assert_refuses 1 "cannot write no/t.ini" tune a.hlt --overlap 0.9 -o no/t.ini
    assert_refuses 1 "the window starts past the end" tune a.hlt --overlap 0.9 --skip 1G
}

@test "the table and the INI file say if a trace was incomplete" {
    head -c -1 a.hlt >cut.hlt
    hotloop tune cut.hlt --count 2000 --overlap 0.3 -o t.ini >table
    assert_equal "$(head -n 1 table)" "From an incomplete trace."
    assert_equal "$(sed -n 2p t.ini)" "; From an incomplete trace."
    hotloop config --config t.ini
}
