# What every bats file loads. Each test starts in an empty folder of its own.
# shellcheck shell=bash disable=SC2034,SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${HOTLOOP_BUILD:-$ROOT/build}
HOTLOOP=${HOTLOOP:-$BUILD/hotloop}
export HOTLOOP_CACHE=${HOTLOOP_CACHE:-$BUILD/cache}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

hotloop() {
    timeout 600 "$HOTLOOP" "$@"
}

# True under make test-full. For choosing the size of a case; to leave a test out, use full_only.
is_full() {
    [[ -n ${HOTLOOP_TEST_FULL-} ]]
}

# The first line of a test that only make test-full runs. Any other run counts it as skipped.
full_only() {
    is_full || skip "only under make test-full"
}

# For a file that drives code which no cmocka program does: the full run uses ASan and UBSan.
sanitize_if_full() {
    ! is_full || HOTLOOP=$BUILD/san/hotloop
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || {
        printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2
        return 1
    }
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || {
        printf 'expected to find: %s\n              in: %s\n' "$2" "$1" >&2
        return 1
    }
}

# assert_json FILTER EXPECTED ARGS...: runs hotloop ARGS --json, and compares jq's compact output.
assert_json() {
    local filter=$1 expected=$2 result
    shift 2
    result=$(hotloop "$@" --json) || return
    assert_equal "$(jq -cr "$filter" <<<"$result")" "$expected"
}

# assert_refuses STATUS PART ARGS...: hotloop ARGS exits so, with one line that holds PART.
assert_refuses() {
    local expected=$1 part=$2
    shift 2
    run --separate-stderr hotloop "$@"
    assert_contains "$stderr" "$part" &&
        assert_equal "${#stderr_lines[@]}" 1 &&
        assert_equal "$status" "$expected"
}

# import_text TRACE: makes it from the text form on standard input.
import_text() {
    hotloop import - --format text -o "$1" 2>/dev/null
}
