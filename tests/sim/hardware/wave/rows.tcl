# Run by GTKWave: writes each row that it shows, with the value at the marker, to rows.txt.
set out [open rows.txt w]
for {set i 0} {$i < [gtkwave::getTotalNumTraces]} {incr i} {
    puts $out "[gtkwave::getTraceNameFromIndex $i]=[gtkwave::getTraceValueAtMarkerFromIndex $i]"
}
close $out
gtkwave::/File/Quit
