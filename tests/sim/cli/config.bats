#!/usr/bin/env bats
# hotloop config, and the configuration options that it shares with detect.

load ../../support/helpers

value_of() {
    awk -v key="$1" '$1 == key { print $3 }'
}

@test "--set wins over --config, and that over --preset, in any order" {
    printf 'ways = 4\nseed = 5\n' > a.ini
    hotloop config --set seed=6 --config a.ini --preset large --set ipc=0.5 > out.ini
    [ "$(value_of entries < out.ini)" = 2048 ]
    [ "$(value_of ways < out.ini)" = 4 ]
    [ "$(value_of seed < out.ini)" = 6 ]
    [ "$(value_of ipc < out.ini)" = 0.5 ]
}

@test "a saved file overrides every key of another preset" {
    hotloop config --preset tiny -o tiny.ini
    hotloop config --preset large --config tiny.ini | cmp - tiny.ini
}

@test "the manual gives every key with its range and presets" {
    for preset in tiny 4k default 16k large; do
        hotloop config --preset $preset --json > $preset.json
    done
    jq -rs '[.[].keys] | transpose[] |
            "| `\(.[0].key)` | \(.[0].range) | \(map(.value | tostring) | join(" | ")) |"' \
        tiny.json 4k.json default.json 16k.json large.json > rows.txt
    [ "$(grep -cFf rows.txt "$ROOT/docs/detector.md")" -eq "$(wc -l < rows.txt)" ]
    [ "$(wc -l < rows.txt)" -ge 14 ]
}

@test "the presets named for a budget keep to it" {
    assert_json '.storage_bits <= 4096' true config --preset 4k
    assert_json '.storage_bits <= 16384' true config --preset 16k
    assert_json '.storage_bits <= 16384' true config --preset drained
    assert_json '.storage_bits <= 16384' true config --preset layout
    assert_json '.storage_bits <= 16384' true config
}

@test "each mistake gets one line, and spares the output file" {
    echo precious > out.ini
    printf '\nwayz = 2\n' > a.ini
    assert_refuses 2 "did you mean 'stack_depth'?" config --set stack_dept=4 -o out.ini
    assert_refuses 2 "a.ini:2: unknown key 'wayz'" config --config a.ini -o out.ini
    assert_refuses 2 "entries=100 is not ways=4 times a power of two" config --set entries=100 -o out.ini
    assert_refuses 2 "tiny, 4k, default, 16k, drained, layout, large or wide" config --preset huge -o out.ini
    assert_refuses 1 "none.ini: No such file" config --config none.ini -o out.ini
    assert_refuses 1 "Is a directory" config --config . -o out.ini
    [ "$(cat out.ini)" = precious ]
}
