# shellcheck shell=bash
# The nine programs that accuracy, speed and size are measured on. Source this file, call
# make_inputs in an empty folder, and there run `workload NAME PREFIX...`.

# shellcheck disable=SC2034 # for those who source this
WORKLOADS=(gzip bzip2 xz sort lua sqlite3 perl python3 cc1)
workload_sources=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# 3 MB of the kernel's C headers, which come with the compiler, and a small file to compile.
make_inputs() {
    find /usr/include/linux -name '*.h' -print0 | LC_ALL=C sort -z | xargs -0 cat >headers.txt
    truncate --size '<3000000' headers.txt
    gcc -E -P "$workload_sources/compile_me.c" -o compile_me.i
}

# Runs one of them after PREFIX, such as `hotloop record -o x.hlt --`. Hash seeds are fixed so that
# runs repeat.
workload() {
    local name=$1 command
    shift
    case $name in
    gzip) command=(gzip -9 -c headers.txt) ;;
    bzip2) command=(bzip2 -c headers.txt) ;;
    xz) command=(xz -2 -T1 -c headers.txt) ;;
    sort) command=(sort --parallel=1 headers.txt) ;;
    lua) command=(lua5.4 "$workload_sources/strings.lua" headers.txt) ;;
    sqlite3) command=(sqlite3 -init /dev/null :memory: ".read '$workload_sources/join.sql'") ;;
    perl) command=(perl "$workload_sources/words.pl" headers.txt) ;;
    python3) command=(/usr/bin/python3 -S "$workload_sources/words.py" headers.txt) ;;
    cc1) command=("$(gcc -print-prog-name=cc1)" -quiet -O2 -fpreprocessed compile_me.i -o -) ;;
    *) return 2 ;;
    esac
    LC_ALL=C.UTF-8 PERL_HASH_SEED=1 PYTHONHASHSEED=1 "$@" "${command[@]}" >/dev/null
}
