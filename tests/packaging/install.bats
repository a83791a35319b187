#!/usr/bin/env bats
# An installed copy: moved, far from the checkout, and run by an ordinary user.
# shellcheck disable=SC2016 # inner shells expand their own variables

load ../support/helpers

# bats's own folders are closed to other users.
setup_file() {
    PLACE=$(mktemp -d)
    export PLACE MOVED="$PLACE/it's \"moved\""
    chmod 755 "$PLACE"
    (umask 077 && MAKEFLAGS='' make -C "$ROOT" -o all -o viewer install PREFIX="$PLACE/first prefix" BUILD="$BUILD")
    mv "$PLACE/first prefix" "$MOVED"
}

teardown_file() {
    rm -rf "$PLACE"
}

# as_user PREFIX SCRIPT: in an empty home, with that prefix's programs first on the PATH.
as_user() {
    local home drop=()
    home=$(mktemp -d -p "$PLACE")
    ((EUID)) || { drop=(setpriv --reuid=65534 --regid=65534 --clear-groups) && chown 65534 "$home"; }
    (cd "$home" && "${drop[@]}" env -i HOME="$home" PATH="$1/bin:$PATH" bash -ec "$2")
}

work_from() {
    as_user "$1" '
        hotloop record -o t.hlt -- sort /etc/passwd >/dev/null
        hotloop threads -o t.hle -- sleep 0 2>warnings.txt
        [[ -s t.hle && ! -s warnings.txt ]]
        hotloop sweep t.hlt --vary entries=16,32 --db s.db
        PATH=${PATH%%:*} hotloop report s.db -o s.html
        [[ $(hotloop query s.db "SELECT count(*) FROM results WHERE overlap > 0" --csv) == *2 ]]'
    ! is_full || as_user "$1" '
        hotloop record -o t.hlt -- sort /etc/passwd >/dev/null
        hotloop detect t.hlt --engine both --preset tiny | grep "Model and RTL agree"
        hotloop synth --target ecp5 --preset tiny --json | jq -e ".luts > 0"'
}

@test "an ordinary user works from a prefix that was moved" {
    work_from "$MOVED"
    run -1 grep -rlF -e "$ROOT" -e "first prefix" --exclude='hotloop' "$MOVED"
}

@test "doctor finds what is shipped, and says how to get what is missing" {
    as_user "$MOVED" 'hotloop doctor --json' | jq -e --arg prefix "$MOVED" \
        '.needs | all(.found) and any(.detail == $prefix + "/lib/hotloop/rtl/sources.f")'
    run -1 env PATH=/nonexistent "$MOVED/bin/hotloop" doctor
    assert_contains "$output" "For valgrind: apt-get install valgrind"
    assert_contains "$output" "For icepack: apt-get install fpga-icestorm"
}

@test "the package holds the same, and names what it needs" {
    "$ROOT/packaging/deb" "$BUILD"
    deb=("$BUILD"/hotloop_*.deb)
    [[ $(dpkg-deb --field "${deb[-1]}" Depends) == *libzstd1*valgrind ]]
    dpkg-deb --extract "${deb[-1]}" "$PLACE/unpacked"
    work_from "$PLACE/unpacked/usr"
}

@test "pkg-config finds the public headers" {
    cp -R "$MOVED" "with space"
    flags=$(PKG_CONFIG_PATH="$PWD/with space/lib/pkgconfig" pkg-config --cflags hotloop)
    printf '#include <hotloop/%s.h>\n' marks model >user.c
    eval "cc $flags -M user.c" | grep 'with\\ space.*hotloop/model.h'
}

@test "the man page has every command and option, and no warning" {
    MANWIDTH=200 man --warnings -l "$MOVED/share/man/man1/hotloop.1" >page.txt 2>warnings.txt
    assert_equal "$(<warnings.txt)" ""
    for command in $(hotloop --help | awk '/^  [a-z]/ { print $1 }'); do
        grep -q "hotloop $command " page.txt
    done
    grep -A 1 -e '-o, --output TRACE' page.txt | grep 'the file to write'
}

# completions WORD...: of the last.
completions() {
    bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _hotloop "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        "$MOVED/share/bash-completion/completions/hotloop" "$MOVED/bin/hotloop" "$@"
}

@test "bash completes commands, options and keys" {
    assert_equal "$(completions pro)" profile
    assert_equal "$(completions detect t.hlt --skip)" "--skip --skip-branches"
    assert_equal "$(completions sweep --vary filter)" "filter_entries= filter_bits="
    assert_equal "$(completions record -- ls --qu)" ""
}
