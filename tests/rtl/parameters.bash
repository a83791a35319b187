# shellcheck shell=bash

# yosys_parameters OPTIONS...: the configuration that they give, as arguments for Yosys's chparam.
yosys_parameters() {
    hotloop config --json "$@" | jq -r '
        def camel: split("_") | map((.[:1] | ascii_upcase) + .[1:]) | add;
        {admit: 0, lfu: 1, "space-saving": 2, xor: 0, head: 1, skewed: 2, count: 0, instructions: 1,
         loops: 0, all: 1, "false": 0, "true": 1} as $numbers |
        [.keys[] | select(.key | test("^(ipc|sample_period|gate|lbr)") | not) |
         "-set \(.key | camel) \($numbers[.value | tostring] // .value)"] |
        join(" ")'
}
