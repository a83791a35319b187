#!/usr/bin/env bats
# Taken branches, mispredictions and the size of hot code: in diff, loops and show.
# shellcheck disable=SC2154 # bats sets stderr

load ../../support/helpers
load programs

# coin_trace TRACE TRIPS: a loop at 0x100 with a random test, one that alternates, and a jump
# that goes to either of two places at random.
coin_trace() {
    awk -v trips="$2" 'function toss() { x = x * 16807 % 2147483647; return x > 1073741823 }
        BEGIN { for (x = 1; i < trips; i++) {
            print toss() ? "1 0x108 taken 0x120 2" : "1 0x108 not-taken 0x10a 2\n1 0x110 jump 0x120 2"
            print i % 2 ? "1 0x128 taken 0x130 2\n1 0x138 not-taken 0x13a 2" \
                        : "1 0x128 not-taken 0x12a 2\n1 0x138 not-taken 0x13a 3"
            to = toss() ? 336 : 352
            printf "1 0x140 ijump %#x 2\n1 %#x jump 0x100 2\n", to, to + 8
        } }' | import_text "$1"
}

# The predictor as the manual gives it. Prints "ADDRESS MISSES" for each branch of a dump.
reference_misses() {
    hotloop dump "$1" | perl -ne '
        my ($thread, $pc, $kind, $next) = split; next unless $thread =~ /^\d/;
        if ($kind =~ /taken/) {
            my ($taken, $index) = ($kind eq "taken" ? 1 : 0, (hex($pc) ^ $history{$thread}) & 65535);
            my $counter = $counters{$index} // 1;
            $misses{$pc}++ if ($counter >= 2 ? 1 : 0) != $taken;
            $counters{$index} = $taken ? ($counter < 3 ? $counter + 1 : 3) : ($counter ? $counter - 1 : 0);
            $history{$thread} = ($history{$thread} * 2 + $taken) % 65536;
        } elsif ($kind =~ /^i(jump|call)/) {
            $misses{$pc}++ if $last{$pc} ne $next;
            $last{$pc} = $next;
        }
        END { print "$_ $misses{$_}\n" for sort keys %misses }'
}

# spin_trace TRACE HEAD:LATCH:TRIPS...: loops of one block and 10 instructions, one after another.
spin_trace() {
    local trace=$1
    shift
    printf '%s\n' "$@" | awk -F: '{
        printf "1 %#x call %#x 1\n", 36864 + 5 * NR, $1
        for (i = 0; i < $3; i++) printf "1 %#x taken %#x 10\n", $2, $1
        printf "1 %#x not-taken %#x 10\n1 %#x ret %#x 1\n", $2, $2 + 1, $2 + 1, 36869 + 5 * NR }' |
        import_text "$trace"
}

@test "a branch that is always taken misses once for each history until that is full" {
    # The histories 0, 1, 11, ... 16 ones are 17 fresh counters. The exit is the 18th miss.
    spin_trace t.hlt 256:264:1000
    assert_json '[.measures | .taken.after, .mispredictions.after]' '[1000,18]' diff t.hlt t.hlt
    assert_json '[.functions, .loops]' '[[],[]]' diff t.hlt t.hlt
    assert_json '[.predicted_branches, .mispredictions, .hard_branches]' '[1001,18,[]]' loops t.hlt
}

@test "diff, loops and show count the misses that a script counts" {
    coin_trace t.hlt 5000
    expected=$(reference_misses t.hlt)
    assert_json '[.rows[] | select(.mispredictions > 0) | "\(.address) \(.mispredictions)"] | sort[]' \
        "$expected" show t.hlt 0x100
    assert_json '[.rows[] | select(.hard_to_predict).address]' '["0x108","0x140"]' show t.hlt 0x100
    assert_json '[.hard_branches[] | [.address, .kind, .runs, .loop]] | sort' \
        '[["0x108","conditional",5000,"0x100"],["0x140","ijump",5000,"0x100"]]' loops t.hlt
    assert_json .hard_branches '[]' loops t.hlt --loop 0x200
    assert_contains "$(hotloop loops t.hlt)" "These are hard to predict"
    assert_contains "$(hotloop show t.hlt 0x100 | grep '^0x108')" "! "
    assert_equal "$(hotloop loops t.hlt --branches --csv | cut -d, -f1 | sort | xargs)" "0x108 0x140 address"

    record_source "$PROGRAMS/workers.c" -O2
    total=$(reference_misses t.hlt | awk '{ sum += $2 } END { print sum }')
    assert_json .measures.mispredictions.after "$total" diff t.hlt t.hlt
    assert_json .mispredictions "$total" loops t.hlt --branches
}

@test "a branch that nearly always goes one way is not hard to predict, whatever comes before it" {
    # Twelve tosses make most histories new, so gshare misses the latch, and the test that fails once in 50.
    awk 'function toss() { x = x * 16807 % 2147483647; return x > 1073741823 }
        BEGIN { for (x = 1; i < 1000; i++) {
            for (pc = 264; pc < 360; pc += 8) printf "1 %#x %s %#x 2\n", pc, toss() ? "taken" : "not-taken", pc + 2
            print i % 50 ? "1 0x180 taken 0x182 2" : "1 0x180 not-taken 0x182 2"
            print "1 0x190 taken 0x100 2"
        } }' | import_text t.hlt
    assert_json '[.rows[] | select(.address == "0x180" or .address == "0x190") | .missed > 0.5, .hard_to_predict]' \
        '[true,false,true,false]' show t.hlt 0x100
    assert_json '[.hard_branches[].address] | [length, max]' '[12,"0x160"]' loops t.hlt --branches
}

@test "loops samples a long trace, says so, and comes close" {
    full_only
    coin_trace t.hlt 1600000
    assert_json '[.mispredictions_estimated, (.hard_branches[] | .runs, (.missed - 0.5 | fabs < 0.02))]' \
        '[true,1600000,true,1600000,true]' loops t.hlt
    assert_json '[.hard_branches[].estimated]' '[true,true]' loops t.hlt
    assert_equal "$(hotloop loops t.hlt | grep -cE '^ *~[0-9.]+% +~[0-9,]+ +1,600,000 +~[0-9.]+% ')" 2
    assert_json .mispredictions_estimated false loops t.hlt --branches
}

@test "hot code is the fewest lines and pages that hold 99% of the instructions" {
    # 0x1000 to 0x10bf is three lines. 0x1ff0 to 0x200f is two, on two pages. The last loop is cold.
    spin_trace old.hlt 4096:4287:1000 8176:8207:1000 20480:20488:10
    spin_trace new.hlt 4096:4287:1000 4352:4383:1000 20480:20488:100
    assert_json '[.measures | .cache_lines, .pages | .before, .after]' '[5,5,2,2]' diff old.hlt new.hlt
    spin_trace new.hlt 4096:4287:1000 4352:4383:1000 20480:20488:10
    assert_json '[.measures | .cache_lines, .pages | .before, .after]' '[5,4,2,1]' diff old.hlt new.hlt
    assert_json '[.loops[] | select(.change != "changed") | [.change, .cache_lines_before, .pages_before, .taken_after]] | sort' \
        '[["came",0,0,1000],["went",2,2,0]]' diff old.hlt new.hlt
    assert_equal "$(hotloop diff old.hlt new.hlt --csv --table measures | cut -d, -f1-3 | tail -2 | xargs)" \
        "cache_lines,5,4 pages,2,1"
}

@test "--fail-over watches any measure, in all or loop by loop" {
    spin_trace old.hlt 256:264:1000 512:520:1000 768:776:4
    spin_trace new.hlt 256:264:1200 512:520:900 768:776:8
    hotloop diff old.hlt new.hlt --fail-over taken=5.2%,pages=0 --fail-over loop.taken=20% >/dev/null
    assert_refuses 1 "taken grew by more than 5.1% in all" diff old.hlt new.hlt --fail-over taken=5.1%
    assert_contains "$output" "taken branches !"
    assert_refuses 1 "taken grew by more than 19% in 1 loop" diff old.hlt new.hlt --fail-over loop.taken=19%
    assert_refuses 1 "in 2 loops" diff old.hlt new.hlt --fail-over loop.taken=19% --min-share 0 --top 1
    assert_equal "$(grep -c '! +' <<<"$output")" 2
    assert_refuses 1 "1 path grew" diff old.hlt new.hlt --fail-over taken=50%,19%
    assert_refuses 2 "'takne' is not a measure" diff old.hlt new.hlt --fail-over takne=5%
    assert_refuses 2 "not a percentage" diff old.hlt new.hlt --fail-over taken=5
    assert_refuses 2 "--table is for --csv" diff old.hlt new.hlt --table loops
    run hotloop diff old.hlt new.hlt --fail-over taken=5% --function nothing
    assert_equal "$status" 1
    assert_contains "$output" "no code passes the filter"
}

@test "a function that BOLT has split and reordered keeps its row, and so do its loops" {
    full_only
    record_source "$PROGRAMS/rare_arm.c" -O2 -Wl,--emit-relocs
    # The profile stops short of the second loop, so that BOLT takes that for cold.
    hotloop export t.hlt --count-branches "$(hotloop info t.hlt --json | jq '.branches - 40000')" \
        --format bolt -o data 2>/dev/null
    llvm-bolt-16 program -data=data -reorder-blocks=ext-tsp -split-functions -split-all-cold \
        -o program.bolt >/dev/null 2>&1
    assert_contains "$(nm program.bolt)" sum_up.cold
    hotloop record -o bolt.hlt -- ./program.bolt

    cold=0x$(nm program.bolt | awk '/sum_up.cold/ { print $1 }')
    hot=0x$(nm program.bolt | awk '$3 == "sum_up" { print $1 }')
    mapfile -t heads < <(hotloop loops bolt.hlt --function sum_up --json | jq -r '.loops[].offset')
    ((hot <= heads[0] && heads[0] < cold && cold <= heads[1]))

    assert_json '[.functions[] | select(.function | test("sum_up")?) | .change]' '["changed"]' \
        diff t.hlt bolt.hlt --top 0
    # Each of the first loop's 40,000 trips went out to the arm, back, and round. Now it only goes round.
    first=$(grep -n FIRST "$PROGRAMS/rare_arm.c" | cut -d: -f1)
    assert_json ".loops[0] | [.line, .matched_by, (.taken_before, .taken_after | . / 1000 | round)]" \
        "[$first,\"counts\",120,40]" diff t.hlt bolt.hlt --function sum_up
    assert_json '[.loops[].change] | unique' '["changed"]' diff t.hlt bolt.hlt --function sum_up
    assert_json '.measures.taken | [.before, .after]' \
        "[$(hotloop dump t.hlt | grep -cE ' (taken|jump) '),$(hotloop dump bolt.hlt | grep -cE ' (taken|jump) ')]" \
        diff t.hlt bolt.hlt
    assert_json '([.functions[] | .taken_after - .taken_before] | add) == .measures.taken.difference' true \
        diff t.hlt bolt.hlt --top 0
    run hotloop diff bolt.hlt t.hlt --fail-over function.taken=5% --min-share 20%
    assert_equal "$status ${lines[-1]}" "1 hotloop: taken grew by more than 5% in 1 function"
}

@test "after a rebuild, and on another input, loops are matched by their lines" {
    record_source "$PROGRAMS/rare_arm.c" -O2
    { echo; echo 'int added(void) { return 1; }'; cat "$PROGRAMS/rare_arm.c"; } >moved.c
    gcc -O2 -g moved.c -o moved
    hotloop record -o moved.hlt -- ./moved twice
    assert_json '[.loops[] | [.matched_by, (.instructions_after / .instructions_before | round)]]' \
        '[["source",2],["source",2]]' diff t.hlt moved.hlt --function sum_up
}
