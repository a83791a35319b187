# Reads QEMU's log of -singlestep -d exec,cpu,nochain beside checked_socket's file, `rvfi`. Before
# each instruction, the two must agree on its address, the privilege mode, and every register that
# has been written. Prints how many instructions agreed before the address `stop`, or fails.

function fail(why) {
    print "after " agreed " instructions, at " pc ": " why
    failed = 1
    exit 1
}

function compare(    line, core, n) {
    if (pc == "" || pc !~ /^8/) # taken back, or in QEMU's boot ROM
        return
    do
        if ((getline line <rvfi) <= 0)
            fail("the core has stopped")
    while (line == "interrupt")
    split(line, core)
    # QEMU logs nothing for an instruction that it cannot fetch.
    if (core[1] !~ /^8/)
        return compare()
    if (core[1] "" != pc || core[2] != mode)
        fail("QEMU is in mode " mode ", but the core has " line)
    for (n in written)
        if (written[n] != x[n])
            fail("x" n " is " x[n] " in QEMU, but " written[n] " in the core")
    if (pc == stop "") {
        arrived = 1
        exit
    }
    agreed++
    written[core[4]] = core[5] ""
    if (core[3] ~ /^[bc][08][02].*[7f]3$/) # the counters of cycles differ
        delete written[core[4]]
}

/^Trace/ {
    compare()
    split($0, parts, "/")
    pc = parts[2] ""
    mode = substr(parts[3], 8)
}

/^Stopped|^cpu_io_recompile/ { pc = "" }

/^ x[0-9]/ {
    for (i = 1; i < NF; i += 2)
        x[substr($i, 2) + 0] = $(i + 1) ""
}

END {
    if (!failed && !arrived)
        fail("QEMU never came to " stop)
    if (!failed)
        print agreed
}
