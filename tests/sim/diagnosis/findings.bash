# Asks which rules fire. No rule of the user's own takes part.
# shellcheck shell=bash

sanitize_if_full
export XDG_CONFIG_HOME=$BATS_FILE_TMPDIR/config

# diagnose ARGS...: leaves the result in found.json, for those below.
diagnose() {
    hotloop diagnose --json "$@" >found.json
}

# assert_fires RULE [CONDITION]: its first finding meets a condition in jq.
assert_fires() {
    jq -e --arg rule "$1" "[.findings[] | select(.rule == \$rule)][0] | . and (${2-true})" \
        found.json >/dev/null || {
        printf 'expected %s to fire, with %s, in:\n%s\n' "$1" "${2-anything}" "$(<found.json)" >&2
        return 1
    }
}

# assert_silent RULE...
assert_silent() {
    local rule
    for rule; do
        [[ -f $ROOT/sim/diagnosis/rules/$rule.ini ]] || return
        assert_equal "$(jq -c --arg rule "$rule" '.findings[] | select(.rule == $rule)' found.json)" "" ||
            return
    done
}

assert_notes() {
    assert_contains "$(jq -r '.notes[].note' found.json)" "$1"
}

# line_of TEXT FILE
line_of() {
    grep -nF -m 1 "$1" "$2" | cut -d : -f 1
}
