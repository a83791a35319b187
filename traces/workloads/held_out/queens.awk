# Writes the puzzle of `size` queens for an SMT solver. q<row> is the column of that row's queen.
BEGIN {
    for (row = 0; row < size; row++) {
        printf "(declare-const q%d (_ BitVec 8))\n(assert (bvult q%d (_ bv%d 8)))\n", row, row, size
        columns = columns " q" row
        rising = rising sprintf(" (bvadd q%d (_ bv%d 8))", row, row)
        falling = falling sprintf(" (bvsub q%d (_ bv%d 8))", row, row)
    }
    printf "(assert (distinct%s))\n(assert (distinct%s))\n", columns, rising
    printf "(assert (distinct%s))\n(check-sat)\n", falling
}
