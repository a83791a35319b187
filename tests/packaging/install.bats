#!/usr/bin/env bats
# An installed copy: moved, far from the checkout, and run by an ordinary user.
# Slow suite: about 10 s.
# shellcheck disable=SC2016 # inner shells expand their own variables

load ../support/helpers

# bats's own folders are closed to other users.
setup_file() {
    PLACE=$(mktemp -d)
    export PLACE MOVED="$PLACE/it's \"moved\""
    chmod 755 "$PLACE"
    (umask 077 && MAKEFLAGS='' make -C "$ROOT" -o all -o viewer install PREFIX="$PLACE/first prefix" BUILD="$BUILD")
    mv "$PLACE/first prefix" "$MOVED"
    cc -O1 -g -pthread "$ROOT/traces/workloads/threads/readers_writers.c" -o "$PLACE/racy"
    chmod 755 "$PLACE/racy"
}

teardown_file() {
    rm -rf "$PLACE"
}

# as_user PREFIX SCRIPT: in an empty home, with that prefix's programs first on the PATH.
as_user() {
    local home drop=()
    home=$(mktemp -d -p "$PLACE" "it's \"home\" XXXXXX")
    ((EUID)) || { drop=(setpriv --reuid=65534 --regid=65534 --clear-groups) && chown 65534 "$home"; }
    (cd "$home" && "${drop[@]}" env -i HOME="$home" PATH="$1/bin:$PATH" bash -o pipefail -ec "$2")
}

# The program ../racy allocates 1,000 items, which it puts and takes under a lock, and has two races.
work_from() {
    local quick='
        hotloop record -o t.hlt -- sort /etc/passwd >/dev/null
        hotloop sweep t.hlt --vary entries=16,32 --db s.db
        [[ $(hotloop query s.db "SELECT count(*) FROM results WHERE overlap > 0" --csv) == *2 ]]
        PATH=${PATH%%:*} hotloop report s.db -o s.html
        hotloop threads -o t.hle -- ../racy 2>warnings.txt
        [[ ! -s warnings.txt ]]
        hotloop locks t.hle --json | jq -e "any(.locks[]; .acquisitions == 2000)"
        hotloop diagnose s.db t.hle --json | jq -e .findings'
    local slow='
        hotloop detect t.hlt --engine both --preset tiny | grep "Model and RTL agree"
        hotloop wave t.hlt --preset tiny --count 100 -o t.fst
        hotloop synth --target ecp5 --preset tiny --json | jq -e ".luts > 0"
        hotloop handoff t.hlt --preset tiny --count-branches 1000 --no-synth -o block
        hotloop record --sync -o sync.hlt -- ../racy
        hotloop locks sync.hlt --json | jq -e "any(.locks[]; .acquisitions == 2000)"
        hotloop races --json -- ../racy | jq -e ".races | length == 2"
        hotloop report t.hlt t.hle -o t.html'
    as_user "$1" "$quick$(! is_full || echo "$slow")"
}

@test "an ordinary user works from a prefix that was moved" {
    work_from "$MOVED"
    run -1 grep -rlF -e "$ROOT" -e "first prefix" --exclude='hotloop' "$MOVED"
}

@test "a clone of a git URL installs, and is not needed afterwards" {
    full_only
    git clone --quiet "file://$ROOT" "it's a clone"
    cp -R "$ROOT/node_modules" "it's a clone" # newer than the lock file, so nothing is fetched
    MAKEFLAGS='' make -C "it's a clone" --silent -j "$(nproc)" install PREFIX="$PLACE/cloned"
    rm -rf "it's a clone"
    mv "$PLACE/cloned" "$PLACE/cloned and moved"
    work_from "$PLACE/cloned and moved"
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
    cmp "$ROOT/CHANGELOG.md" "$PLACE/unpacked/usr/share/doc/hotloop/CHANGELOG.md"
    work_from "$PLACE/unpacked/usr"
}

@test "make does not complain of the tools that it is about to install" {
    mkdir bare
    ln -s "$(command -v find)" "$(command -v nproc)" bare
    env -i PATH="$PWD/bare" "$(command -v make)" -C "$ROOT" --dry-run clean 2>complaints.txt
    assert_equal "$(<complaints.txt)" ""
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
    assert_equal "$(grep -A 1 '^TRY A DETECTOR' page.txt | xargs)" "TRY A DETECTOR detect"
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
    assert_equal "$(completions he)" "heap help"
    assert_equal "$(completions help he)" heap
    assert_equal "$(completions detect t.hlt --skip)" "--skip --skip-branches"
    assert_equal "$(completions sweep --vary filter)" "filter_entries= filter_bits="
    assert_equal "$(completions record -- ls --qu)" ""
}
