#!/usr/bin/env bats
# Actual deadlocks. Each takes a second to be sure of, so the scenes of a test run side by side.
# Slow suite: about 10 s.
# shellcheck disable=SC2016 # inner shells expand their own variables

load ../../support/helpers
load events

setup_file() {
    build hangs.c
}

# play SCENE...: leaves SCENE.hle, SCENE.txt with what was said, and SCENE.status.
play() {
    local scene jobs=()
    for scene; do
        (hotloop threads -o "$scene.hle" -- "$BUILT/hangs" "$scene" 2>"$scene.txt" && echo 0 || echo $?) \
            >"$scene.status" &
        jobs+=($!)
    done
    wait "${jobs[@]}"
}

# outcome SCENE: its status, and each thread of its cycle with what it waits for.
outcome() {
    list "$1.hle"
    echo "$(<"$1.status") $(fact deadlock)"
}

@test "opposite orders are printed with both stacks, stored, and end the run" {
    play opposite
    assert_equal "$(outcome opposite)" "125 1:mutex 2:mutex"
    assert_equal "$(fact ending)" "the program deadlocked"
    diff <(sed "s|$PROGRAMS/||" opposite.txt) - <<TEXT
hotloop: deadlock in $BUILT/hangs (opposite.hle); killing it
  thread 1 waits for mutex b
      opposite at hangs.c:$(line_of hangs.c 'b second')
      main at hangs.c:$(line_of hangs.c 'SCENE(opposite)')
    which thread 2 took
      b_then_a at hangs.c:$(line_of hangs.c 'b first')
  thread 2 waits for mutex a
      b_then_a at hangs.c:$(line_of hangs.c 'a second')
    which thread 1 took
      hold_a_against at hangs.c:$(line_of hangs.c 'a first')
TEXT
}

@test "cycles pass through every kind of lock and join, and through other waits once all threads wait" {
    play itself join spinning writer reader_behind_writer regaining unsignalled unmet semaphores
    assert_equal "$(outcome itself)" "125 1:mutex"
    assert_equal "$(outcome join)" "125 1:thread 2:mutex"
    assert_equal "$(outcome spinning)" "125 1:spin-lock 2:mutex"
    assert_equal "$(outcome writer)" "125 1:rwlock 2:mutex"
    assert_equal "$(outcome reader_behind_writer)" "125 1:rwlock 2:rwlock"
    assert_equal "$(outcome regaining)" "125 1:mutex 2:mutex"
    assert_contains "$(<regaining.txt)" "thread 1 waits on a condition, and so for mutex b"
    assert_equal "$(outcome unsignalled)" "125 1:condition 2:mutex"
    assert_equal "$(outcome unmet)" "125 1:barrier 2:mutex"
    assert_equal "$(outcome semaphores)" "125 1:semaphore 2:semaphore"
    assert_json '.deadlocks[0].steps | map([.holds, .wants])' '[["a","condition"],[null,"a"]]' \
        locks unsignalled.hle
}

@test "waits that a time limit, a slow thread, a signal or another process can end kill nothing" {
    scenes=(timed timed_condition slow_holder handed_over reset_while_held posted_by_{handler,child}
        gate gate_of_child)
    play "${scenes[@]}" outlived
    for scene in "${scenes[@]}"; do
        assert_equal "$scene: $(outcome "$scene")$(<"$scene.txt")" "$scene: 0 "
    done
    assert_equal "$(outcome outlived)" "0 2:mutex 3:mutex"
    assert_equal "$(grep -c 'deadlock in .* so it goes on' outlived.txt)" 1
}

@test "a deadlock in a child ends the whole run" {
    run -125 hotloop threads -q -o run.hle -- sh -c '"$0" itself; exec sleep 500' "$BUILT/hangs"
    list run.1.hle
    assert_equal "$(fact deadlock)" 1:mutex
}
