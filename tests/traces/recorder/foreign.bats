#!/usr/bin/env bats
# Programs for other machines, recorded under qemu-user.
# shellcheck disable=SC2030,SC2031 # each test has its own output

load ../../support/helpers
load ../../support/cross
load programs
load foreign/foreign

agrees() {
    local odd=()
    [[ $1 != arm && $1 != thumb ]] || odd=(-w "$FOREIGN/arm.S")
    build_for "$1" "$FOREIGN/flow.c" "${odd[@]}" "${@:2}"
    assert_agrees_with_log "$1" ./flow
    # Four signals are raised and four faults taken; three of those leave by longjmp.
    assert_json '.kinds | [.trap, ."trap-ret"]' '[8,5]' info t.hlt
}

agrees_when_static() {
    agrees "$1" -static
}

@test "a static program agrees with QEMU's single steps, branch for branch" {
    for_machines agrees_when_static thumb aarch64 riscv64
}

@test "so do dynamic and position-independent programs, at any optimisation" {
    full_only
    for machine in aarch64 arm thumb riscv64; do
        agrees $machine -fPIE -pie -Os
    done
    agrees arm -fno-pie -no-pie -O0
}

@test "so do 32-bit RISC-V programs, and their signals" {
    full_only
    build_bare_riscv 32 loops "$FIRMWARE/start.s" "$FIRMWARE/loops.c"
    assert_agrees_with_log riscv32 ./loops
    sed 's/\.dword/.word/' "$FIRMWARE/signals.s" >signals.s
    build_bare_riscv 32 signals signals.s
    assert_agrees_with_log riscv32 ./signals
    assert_json '[.architecture, .source, .kinds.trap]' '["riscv32","qemu-user",50]' info t.hlt
}

traps_are_exact() {
    build_for "$1" "$FOREIGN/interrupted.c" -static
    for way in "" longjmp; do
        hotloop record -o t.hlt -- ./interrupted $way >expected
        hotloop dump t.hlt | grep ' trap ' | awk '{ print $2 }' | cmp - expected
        (($(wc -l <expected) > 100))
    done
}

@test "a timer's signals are placed where the kernel's frames say" {
    full_only
    for_machines traps_are_exact aarch64 thumb riscv64
}

has_names() {
    build_for "$1" "$PROGRAMS/phases.c" -fPIE -pie
    hotloop record -o t.hlt -- ./phases
    assert_json '.paths[0] | [.function, .count, .line]' '["fourth",400000,9]' profile t.hlt
    assert_json '[.modules[].path | select(endswith("/libc.so.6"))] | length' 1 info t.hlt
    hotloop record -o again.hlt -- ./phases
    cmp <(dump_of t.hlt) <(dump_of again.hlt)
}

@test "a dynamic program finds its libraries, has names and lines, and repeats exactly" {
    for_machines has_names riscv64 aarch64 arm thumb
}

loops_in() {
    hotloop profile "$1" --top 0 --json |
        jq -r '[.paths[] | select(.count >= 1000) | "\(.function) \(.count)"] | sort | join(", ")'
}

obeys_marks() {
    build_for "$1" "$PROGRAMS/phases.c" -static
    cross_run "$1" ./phases -SPS
    hotloop record -o t.hlt -- ./phases -SPS
    assert_equal "$(loops_in t.hlt)" "fourth 400000, second 200000"
    assert_json .gaps 1 info t.hlt
}

@test "marks choose what is recorded" {
    for_machines obeys_marks riscv64 aarch64 arm thumb
}

obeys_windows() {
    build_for "$1" "$PROGRAMS/phases.c" -fPIE -pie
    hotloop record -o t.hlt --start-at third -- ./phases
    assert_equal "$(loops_in t.hlt)" "fourth 400000, third 300000"
    hotloop record -o t.hlt --start-at third --skip 300k --count 30k -- ./phases
    assert_json '[.branches, .instructions]' '[10000,30000]' info t.hlt
}

@test "so do windows" {
    full_only
    for_machines obeys_windows thumb aarch64 arm riscv64
}

counts_threads() {
    build_for "$1" "$PROGRAMS/threads.c" -static
    hotloop record -o t.hlt -- ./threads together
    assert_json .threads 5 info t.hlt
    for thread in 2 3 4 5; do
        assert_equal "$(paths_in in_thread t.hlt --thread "$thread")" "${thread}000000"
    done
    hotloop record -o t.hlt -- ./threads in-turn
    assert_json .threads 601 info t.hlt
    for thread in 2 300 601; do
        assert_equal "$(paths_in in_thread t.hlt --thread "$thread")" "$thread"
    done
}

@test "threads are numbered in order of creation, and have exact counts" {
    full_only
    for_machines counts_threads aarch64 thumb
}

follows_processes() {
    build_for "$1" "$PROGRAMS/processes.c"
    for way in plain close failed-exec $(! is_full || echo chdir orphan); do
        hotloop record -o t.hlt -- ./processes "$way"
        assert_equal "$(paths_in in_parent t.hlt --process 0)" 100
        assert_equal "$(paths_in in_child t.1.hlt) $(paths_in in_parent t.1.hlt)" "200 0"
        assert_equal "$(paths_in in_exec t.2.hlt)" 300
        assert_json '[.complete, .command]' '[true,["renamed","exec"]]' info t.2.hlt
        assert_json .complete true info t.hlt
    done
}

@test "a fork and an exec get traces of their own, even if all descriptors are closed" {
    full_only
    for_machines follows_processes aarch64 thumb
}

# ends_so STATUS ENDING ARGS...
ends_so() {
    ulimit -c 0
    run "-$1" hotloop record -o t.hlt -- ./ends "${@:3}"
    assert_equal "$(paths_in before_end t.hlt)" 2000
    assert_contains "$(hotloop info t.hlt)" "$2"
}

loses_nothing() {
    build_for "$1" "$FOREIGN/ends.c" -static
    ends_so 7 "exited with status 7" exit
    assert_equal "$output" "$(cross_run "$1" ./ends exit)"
    ends_so 139 "killed by SIGSEGV" crash
    ends_so 137 "killed outright" kill
}

@test "no thread's branches are lost at an exit, a crash or a kill" {
    full_only
    for_machines loses_nothing aarch64 thumb
}

@test "an exec of this machine's own program goes on under Valgrind, in the same environment" {
    full_only
    build_for riscv64 "$FOREIGN/ends.c" -static
    run -0 env -i "PATH=$PATH" A=1,2 "$HOTLOOP" record -o t.hlt -- ./ends exec /usr/bin/env
    assert_equal "$(sort <<<"$output")" "A=1,2"$'\n'"PATH=$PATH"
    assert_equal "$(paths_in before_end t.hlt)" 2000
    assert_json '[.source, .complete]' '["valgrind",true]' info t.1.hlt
    echo "no interpreter is named" >script
    chmod +x script
    run -7 hotloop record -o t.hlt -- ./ends exec ./script
}

@test "a native wrapper's exec of a foreign program goes on under QEMU, in the same environment" {
    build_for riscv64 "$FOREIGN/ends.c"
    run -0 env -i "PATH=$PATH" VALGRIND_LIB=own "$HOTLOOP" record -o t.hlt -- env A=1 ./ends exec /usr/bin/env
    assert_equal "$(sort <<<"$output")" "A=1"$'\n'"PATH=$PATH"$'\n'"VALGRIND_LIB=own"
    assert_json '[.source, .command]' '["qemu-user",["./ends","exec","/usr/bin/env"]]' info t.1.hlt
    assert_equal "$(paths_in before_end t.1.hlt)" 2000
    assert_json .complete true info t.hlt
}

@test "a command that names qemu-user is told what that records" {
    full_only
    run -0 hotloop record -o t.hlt --count 1k --then-kill -- qemu-aarch64 --version
    assert_contains "$output" "this records QEMU itself"
}

@test "--sysroot names the libraries, and missing ones are explained" {
    full_only
    build_for aarch64 "$PROGRAMS/phases.c" -Wl,--dynamic-linker=/lib/own-loader.so
    assert_refuses 125 "needs /lib/own-loader.so and its libraries" record -o t.hlt -- ./phases
    mkdir -p "a, root/lib" tools/bin
    assert_refuses 125 "has no /lib/own-loader.so" record -o t.hlt --sysroot "a, root" -- ./phases
    assert_refuses 125 "No such file" record -o t.hlt --sysroot nowhere -- ./phases
    ln -s "$(cross_sysroot aarch64)/lib/libc.so.6" "a, root/lib"
    ln -s "$(cross_sysroot aarch64)/lib/ld-linux-aarch64.so.1" "a, root/lib/own-loader.so"
    hotloop record -o t.hlt --sysroot "a, root" -- ./phases
    assert_equal "$(paths_in first t.hlt)" 100000
    mv "a, root" tools/sysroot
    PATH=$PATH:$PWD/tools/bin hotloop record -o t.hlt -- ./phases
    assert_equal "$(paths_in first t.hlt)" 100000
}

@test "a missing QEMU is named, and --sync says that it sees no locks" {
    build_for aarch64 "$PROGRAMS/phases.c" -static
    run -125 env PATH=/nowhere "$HOTLOOP" record -o t.hlt -- ./phases
    assert_contains "$output" "qemu-aarch64 is not on PATH; install the package qemu-user"
    run -0 hotloop record --sync -o t.hlt -- ./phases
    assert_contains "$output" "not observable"
}

@test "a static QEMU is refused for that, by doctor too, and a file that is no program leaves no trace" {
    build_for riscv64 "$PROGRAMS/phases.c" -static
    mkdir bin
    cp phases bin/qemu-riscv64
    PATH=$PWD/bin:$PATH assert_refuses 125 "is a static build" record -o t.hlt -- ./phases
    PATH=$PWD/bin:$PATH assert_json '.needs[] | select(.name == "qemu-riscv64").found' false doctor
    cross_cc riscv64 -c -I"$BUILD/include" "$PROGRAMS/phases.c" -o object
    chmod +x object
    run -125 hotloop record -o t.hlt -- ./object
    assert_contains "$output" "QEMU could not start ./object"
    [[ ! -e t.hlt ]]
}
