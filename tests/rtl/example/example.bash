# What the tests of the example system share.
# shellcheck shell=bash

# write_example OPTIONS...: hands off into the file's folder, where its tests share the builds.
write_example() {
    hotloop handoff --example --no-test --no-synth -o "$BATS_FILE_TMPDIR/block" "$@" 2>/dev/null
}

EXAMPLE=$BATS_FILE_TMPDIR/block/example

example() {
    timeout 600 env -u MAKEFLAGS make -s -C "$EXAMPLE" "$@"
}

# emulate ELF OPTIONS...: runs it on a QEMU processor that has what rv32_core has, and no more.
emulate() {
    local lacks=c=off,a=off,f=off,d=off,s=off,h=off,mmu=off,pmp=off,zba=off,zbb=off,zbc=off,zbs=off
    timeout 60 qemu-system-riscv32 -M virt -cpu "rv32,$lacks,sstc=off" -display none -monitor none \
        -serial stdio -bios none -kernel "$@" </dev/null
}
