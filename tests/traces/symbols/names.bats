#!/usr/bin/env bats
# Functions and lines: right, or absent, but never wrong.
# Slow suite: about 10 s.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load ../recorder/programs

# The loop's one path starts in line 4 of work.c.
write_sources() {
    cat >work.c <<'EOF'
volatile int sink;
void work(int n)
{
    do sink++;
    while (--n);
}
EOF
    echo 'void work(int); int main(void) { work(100002); }' >main.c
}

hottest='.paths[0] | [.function, (.file // "" | split("/")[-1]), .line, .count]'

@test "gcc and clang programs of several files get their functions and lines" {
    write_sources
    for build in "gcc -g" "clang -g" "gcc -gdwarf-4 -no-pie" "gcc -g -static" "gcc -g -m32"; do
        $build -O1 main.c work.c -o program
        hotloop record -o t.hlt -- ./program
        assert_json "$hottest" '["work","work.c",4,100000]' profile t.hlt
    done
}

@test "the offset of a path is the address that addr2line knows" {
    write_sources
    gcc -g -O1 main.c work.c -o program
    hotloop record -o t.hlt -- ./program
    offset=$(hotloop profile t.hlt --json | jq -r '.paths[0].offset')
    assert_contains "$(addr2line -e program "$offset")" "$(hotloop profile t.hlt --json |
        jq -r '.paths[0] | "\(.file):\(.line)"')"
}

@test "a separate debug file is found, and without it a function is known by its start" {
    write_sources
    gcc -g -O1 main.c work.c -o program
    start=$(printf %x "0x$(nm program | awk '$3 == "work" { print $1 }')")
    objcopy --only-keep-debug program program.debug
    objcopy --strip-all --add-gnu-debuglink=program.debug program
    hotloop record -o t.hlt -- ./program
    assert_json "$hottest" '["work","work.c",4,100000]' profile t.hlt
    rm program.debug
    assert_json '.paths[0] | [.function, .line, .label]' "[null,null,\"program+0x$start\"]" profile t.hlt
}

@test "a rebuilt or missing program gives a warning and no names" {
    write_sources
    for id in sha1 none; do
        gcc -g -O1 -Wl,--build-id=$id main.c work.c -o program
        hotloop record -o t.hlt -- ./program
        assert_json '.paths[0].line' 4 profile t.hlt
        { echo; cat work.c; } >moved.c
        gcc -g -O1 -Wl,--build-id=$id main.c moved.c -o program
        assert_json '.paths[0] | [.function, .file, .line, .count]' '[null,null,null,100000]' profile t.hlt
        assert_contains "$(hotloop profile t.hlt 2>&1 >/dev/null)" "program: changed since it was recorded"
    done
    rm program
    assert_contains "$(hotloop profile t.hlt 2>&1 >/dev/null)" "program: No such file"
}

@test "libraries and generated code that share an address keep their own names and counts" {
    build loader.c
    for name in alpha omega; do
        build plugin.c -shared -fPIC -DNAME=$name -o $name.so
    done
    run hotloop record -o t.hlt -- ./loader ./alpha.so ./omega.so ./alpha.so
    assert_equal "$(sort -u <<<"$output" | wc -l) of ${#lines[@]}" "1 of 4"
    assert_json '[.paths[] | [.function, .count]]' '[["alpha",400]]' profile t.hlt --module alpha
    assert_json '[.paths[] | [.function, .count]]' '[["omega",200]]' profile t.hlt --module omega.so
    assert_json '[.paths[] | [.function, .count]]' '[[null,77]]' profile t.hlt --module '[generated]'
    assert_json '[.paths[] | select(.closed and .count % 100 == 0 and .line == 8) | .function]' \
        '["alpha","omega"]' profile t.hlt --start-at omega --top 0
}

@test "C++ names are demangled, and match with or without their parameters" {
    g++ -O1 -x c++ - -o program <<'EOF'
volatile int sink;
namespace shapes { struct Box { __attribute__((noinline)) void fill(int n) const { do sink = n; while (--n); } }; }
int main(int argc, char **) { shapes::Box().fill(100001 + argc); }
EOF
    hotloop record -o t.hlt --start-at shapes::Box::fill -- ./program
    for name in shapes::Box::fill 'shapes::Box::fill(int) const' '*Box*'; do
        assert_json '[.paths[] | [.function, .count]]' '[["shapes::Box::fill(int) const",100000]]' \
            profile t.hlt --function "$name"
    done
}

@test "a path through a tail call is marked as crossing" {
    build_bare compiled_flow.c -O2
    hotloop record -o t.hlt -- ./compiled_flow
    assert_json '[.paths[].crosses_functions] | unique' '[true]' profile t.hlt --function 'is_*'
    assert_json '[.paths[].crosses_functions] | unique' '[false]' profile t.hlt --function start
}

@test "names that are formulas, escapes or not UTF-8 stay text" {
    write_sources
    name=$'=SUM(1,"2")\e[31m\xff'
    gcc -O1 -c work.c main.c
    objcopy --redefine-sym "work=$name" work.o
    objcopy --redefine-sym "work=$name" main.o
    gcc main.o work.o -o program
    hotloop record -o t.hlt -- ./program
    assert_json '.paths[0].function' $'=SUM(1,"2")\e[31m\xef\xbf\xbd' profile t.hlt
    assert_contains "$(hotloop profile t.hlt --csv --top 1)" ",\"'=SUM(1,\"\"2\"\")"
    assert_contains "$(hotloop profile t.hlt --top 1)" '=SUM(1,"2")?[31m'
}
