# shellcheck shell=bash
# Six more programs, which only report: no preset or default may be chosen by its scores on them.
# Source this file after nine.sh, call make_held_out_inputs where make_inputs has run, and there run
# `held_out_workload NAME PREFIX...`.

# shellcheck disable=SC2034 # for those who source this
HELD_OUT=(zstd mawk jq z3 cc1plus node)
held_out_sources=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/held_out

# A C++ file with the standard library's headers in it, and the puzzle of 24 queens.
make_held_out_inputs() {
    g++ -E -P "$held_out_sources/compile_me.cpp" -o compile_me.ii
    awk -v size=24 -f "$held_out_sources/queens.awk" >queens.smt2
}

held_out_workload() {
    local name=$1 command
    shift
    case $name in
    zstd) command=(zstd -9 --single-thread --no-asyncio -c headers.txt) ;;
    mawk) command=(mawk -f "$held_out_sources/macros.awk" headers.txt) ;;
    jq) command=(jq -Rn -f "$held_out_sources/lengths.jq" headers.txt) ;;
    z3) command=(z3 queens.smt2) ;;
    cc1plus)
        command=("$(g++ -print-prog-name=cc1plus)" -quiet -O2 -fpreprocessed compile_me.ii -o -)
        ;;
    node) command=(node --predictable "$held_out_sources/index.mjs" headers.txt) ;;
    *) return 2 ;;
    esac
    LC_ALL=C.UTF-8 "$@" "${command[@]}" >/dev/null
}
