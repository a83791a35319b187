# Reads the preprocessed mpi.h, and prints a line for each of MPI's functions, for mpi_others.c.
#
# LOCAL ones answer from the process's own memory. Programs call them by the million, and libraries
# look for some to tell whether there is an MPI at all, so they get no wrapper. All others are TIMED.
BEGIN {
    local = "^(Wtime|Wtick|Pcontrol|Initialized|Finalized|Query_thread|Is_thread_main|Address)$" \
        "|^(T|Aint|Get_(count|elements|address|version|library|processor))(_|$)" \
        "|^(Type|Group|Info|Status|Op|Errhandler|Error|Attr|Keyval)_" \
        "|_([cf]|f08)2([cf]|f08)$|_(from|to)int$|_(attr|keyval|errhandler|name)$" \
        "|^Comm_(rank|size|group|remote_size|remote_group|compare|test_inter)$" \
        "|^(Cart_(coords|get|rank|shift)|Cartdim_get|Topo_test|Test_cancelled)$" \
        "|^(Pack|Unpack|Reduce_local)"
}

{
    while (match($0, /PMPI_[A-Za-z0-9_]+/)) {
        name = substr($0, RSTART + 5, RLENGTH - 5)
        $0 = substr($0, RSTART + RLENGTH)
        if ($0 ~ /^ *\(/ && !seen[name]++)
            printf "%s(%s)\n", (name ~ local && name !~ /^(Lookup|Publish|Unpublish)_/ ? "LOCAL" : "TIMED"), name
    }
}
