# What the tests of profiles for optimisers share.
# shellcheck shell=bash disable=SC2034 # for those who load this

SKEWED=$BATS_TEST_DIRNAME/skewed.c

# A detector that never loses a path, so that its profile must be the exact one.
AMPLE=(--preset layout --set "entries=4096,ways=16,counter_bits=32,drain_period=1,address_bits=32,queue_depth=256")

record() {
    hotloop record -q -o "${TRACE:-t.hlt}" -- "$@" >/dev/null
}

# taken COMMAND...: how many branches and jumps it takes.
taken() {
    TRACE=taken.hlt record "$@" && hotloop info taken.hlt --json | jq '.kinds | .taken + .jump'
}

# build_library COMPILER FLAGS...: skewed.c as libskewed.so.1, and ./user, which calls it.
build_library() {
    "$@" -O2 -DLIBRARY -fPIC -shared "$SKEWED" -o libskewed.so.1
    echo 'int work(int); int main(void) { return !work(8000); }' |
        gcc -xc - -xnone ./libskewed.so.1 -o user
}
