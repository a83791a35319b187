# Makes a template of one section of docs/block.md, so that the datasheet needs no copy of it.
# Usage: awk -v section=HEADING -f excerpt.awk block.md

BEGIN {
    RS = ""
    FS = "\n"
    only["| `rvfi_"] = only["**RVFI."] = "rvfi"
    only["| `etrace_"] = only["**E-Trace."] = "etrace"
    only["| `branch_"] = "none"
    only["| `axi_"] = "axi-lite"
    only["| `wb_"] = "wishbone"
}

# Text that is about one adapter or bus is kept only for that one.
function put(text,    start) {
    for (start in only)
        if (index(text, start) == 1)
            text = "@if " only[start] "\n" text "\n@end"
    print text
}

# A link becomes its text.
function unlinked(text) {
    while (match(text, /\[[^]]*\]\([^)]*\)/)) {
        link = substr(text, RSTART, RLENGTH)
        text = substr(text, 1, RSTART - 1) substr(link, 2, index(link, "]") - 2) \
               substr(text, RSTART + RLENGTH)
    }
    return text
}

/^## / {
    inside = $0 == "## " section
    found += inside
    next
}

# The repository's make targets, and the ports that hl_top hides, mean nothing in a handoff.
!inside || /`make / || /^`Adapter` and `Bus`/ { next }

{
    gsub(/<!--[^>]*-->\n?/, "")
    sub(/\n$/, "")
    gsub(/rtl\/driver\//, "driver/")
    $0 = unlinked($0)
    if (/^\|/) {
        for (i = 1; i <= NF; i++)
            put($i)
        print ""
    } else {
        put($0 "\n")
    }
}

END {
    if (!found) {
        print "docs/block.md has no section " section > "/dev/stderr"
        exit 1
    }
}
