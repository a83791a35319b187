#!/usr/bin/env bats
# Proves the properties that the core's modules state under `ifdef FORMAL`, for small parameters.
# Slow suite: about 20 s.

load ../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mapfile -t sources < "$ROOT/rtl/sources.f"
    cp "$ROOT"/rtl/*.sv .
}

# problem MODULE NAME=VALUE...
problem() {
    local top=$1 settings='' setting
    for setting in "${@:2}"; do settings+=" -set ${setting/=/ }"; done
    yosys -q -p "read_verilog -sv -formal -defer ${sources[*]}; chparam $settings \$abstract\\$top;
                 prep -flatten -top $top; memory_map; opt -fast -keepdc; async2sync; dffunmap;
                 write_smt2 problem.smt2"
}

solve() {
    timeout 1500 yosys-smtbmc -s z3 --unroll --logic QF_BV --noprogress "$@" problem.smt2
}

# proves STEPS COVER_STEPS MODULE NAME=VALUE...: for all time, by induction over that many steps.
# Those must span a halving, which grows with the sets.
proves() {
    problem "${@:3}"
    solve --presat -t "$1"
    solve -i -t "$1"
    solve -c -t "$2"
}

# refutes STEPS MODULE NAME=VALUE...
refutes() {
    problem "${@:2}"
    run solve -t "$1"
    assert_contains "$output" "Assert failed"
}

small_table=(hl_table Sets=2 Ways=2 KeyBits=4 HeadBits=2 CounterBits=2)

@test "the table never holds a key twice, wraps a counter or loses a path" {
    proves 8 24 "${small_table[@]}"
}

@test "the table's proofs hold with other hashes, policies, ageing and update times" {
    full_only
    proves 12 36 hl_table Sets=4 Ways=2 KeyBits=4 HeadBits=4 CounterBits=2 Hash=2 Ageing=9
    proves 8 40 "${small_table[@]}" UpdateCycles=3
    proves 8 40 "${small_table[@]}" UpdateCycles=3 Ageing=9 Policy=2
    proves 8 30 "${small_table[@]}" UpdateCycles=2 Policy=1 StepBits=32
    proves 8 30 "${small_table[@]}" StepBits=32 Ageing=1
    proves 10 30 hl_table Sets=4 Ways=4 KeyBits=7 HeadBits=4 CounterBits=2 Hash=2
}

@test "in a table that drains, a key's count and its records add up to what its paths brought" {
    full_only
    proves 6 16 "${small_table[@]}" DrainPeriod=2
    proves 6 16 "${small_table[@]}" DrainPeriod=2 StepBits=32 Hash=2
}

@test "the proofs fail on a table that evicts without a record" {
    full_only
    sed -i 's/leaves_o = writes_o && restarts/leaves_o = writes_o \&\& hit_o \&\& restarts/' hl_way.sv
    refutes 16 "${small_table[@]}" DrainPeriod=2
}

@test "a path goes into the hot FIFO once as it becomes hot, and forgetting frees one entry" {
    full_only
    proves 8 24 "${small_table[@]}" HotDepth=1 Hash=2 Policy=2
    problem "${small_table[@]}" HotDepth=1 UpdateCycles=3
    solve --presat -t 8
    solve -i -t 8
    sed -i 's/!hits_i\[i\] || //' hl_hot_fifo.sv # a newcomer that inherits a count is missed
    refutes 14 "${small_table[@]}" HotDepth=1 Policy=2
}

@test "the proofs fail on a table that is broken on purpose" {
    sed -i 's/older_hit ? older_q : stored/stored/' hl_forwarding_ram.sv
    refutes 14 "${small_table[@]}"
}

@test "the proofs fail on a counter that wraps" {
    full_only
    sed -i 's/adds_i && !full_o/adds_i/' hl_way.sv
    refutes 16 "${small_table[@]}"
}

@test "the queue gives every word back in its turn, or reports it dropped" {
    proves 4 12 hl_queue Width=2 Depth=3
    if is_full; then proves 4 24 hl_queue Width=4 Depth=8; fi
}

@test "a queue with lanes gives every word back in its turn, or reports it dropped" {
    proves 3 10 hl_lane_queue Width=1 Depth=3 InLanes=2 OutLanes=2
    if is_full; then
        proves 3 10 hl_lane_queue Width=1 Depth=5 InLanes=3 OutLanes=1
        proves 3 10 hl_lane_queue Width=1 Depth=8 InLanes=4 OutLanes=4
    fi
}

@test "the buffer's groups use the stack once, and the branch after a lost one flushes" {
    full_only
    proves 3 10 hl_buffer Lanes=2 Depth=4 Width=6
    proves 3 10 hl_buffer Lanes=3 Depth=4 Width=6
}

@test "the proofs fail on a buffer that forgets a loss, and on a queue that overfills" {
    full_only
    sed -i "s/assign owed = flush_i || lost_o != '0/assign owed = flush_i/" hl_buffer.sv
    refutes 8 hl_buffer Lanes=2 Depth=4 Width=6
    sed -i "s/32'(used_q) < Depth/32'(used_q) <= Depth/" hl_lane_queue.sv
    refutes 6 hl_lane_queue Width=1 Depth=3 InLanes=2 OutLanes=2
}

@test "the filter sees every path, or reports it dropped" {
    proves 4 12 hl_filter Entries=2 KeyBits=4 HeadBits=2 CounterBits=2
}

small_former=(hl_former PcBits=6 AddressBits=4 SignatureBits=2 StackDepth=3 ReturnBits=6)

@test "a return finds its own frame, and the former never makes the key of a cleared entry" {
    proves 4 12 "${small_former[@]}"
    if is_full; then proves 4 12 "${small_former[@]}" StackDepth=4 ReturnBits=4; fi
}

@test "with scope=all a path stays open, and with cut_paths none is folded" {
    proves 4 12 "${small_former[@]}" SignatureBits=3 Scope=1 CutPaths=1
    if is_full; then
        proves 4 12 "${small_former[@]}" Scope=1
        proves 4 12 "${small_former[@]}" SignatureBits=4 CutPaths=1
    fi
}

# Without the covers: the stack's take more frames, and behind a buffer too many steps.
@test "the former's proofs hold with several lanes" {
    full_only
    problem "${small_former[@]}" StackDepth=2 SignatureBits=3 Scope=1 CutPaths=1 Lanes=2 BufferDepth=4
    solve --presat -t 4
    solve -i -t 4
}

@test "the proofs fail on a former that cuts a path one outcome late" {
    full_only
    sed -i 's/signature\[SignatureBits-2\]/signature[SignatureBits-1]/' hl_step.sv
    refutes 8 "${small_former[@]}" SignatureBits=3 CutPaths=1
}

@test "the proofs fail on a stack that overlooks the frame just pushed" {
    sed -i 's/fills\[i\] ? suits(trap_i, pc_i) : //' hl_stack.sv
    refutes 6 "${small_former[@]}"
}
