#!/usr/bin/env bats
# A rule file as the manual of 0.1.0 shows it. Every later release must read it; never edit it.

load ../../support/helpers
load ../../support/loops

@test "a rule of 0.1.0 still finds its loops, and words them the same" {
    export XDG_CONFIG_HOME=$PWD/config
    { loop 0x1000 3000 && loop 0x2000 7000; } | import_text t.hlt
    assert_json '[.findings[] | select(.rule == "saved-0.1") | [.severity, .evidence, .advice]]' \
        '[["hint","It holds 70.0% of the instructions.","Share its iterations among threads."],["hint","It holds 30.0% of the instructions.","Share its iterations among threads."]]' \
        diagnose t.hlt --no-detector --rules "$BATS_TEST_DIRNAME/saved-0.1.ini"
}
