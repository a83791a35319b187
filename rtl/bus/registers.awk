# Turns registers.txt into a SystemVerilog package, a C header or Markdown tables.
# Usage: awk -v to=sv|c|md -f registers.awk registers.txt [PAGE.md]
# Given a page, prints it with what lies between its two <!-- registers --> lines replaced.

function fail(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why > "/dev/stderr"
    failed = 1
    exit 1
}

function from_hex(text,    i, n) {
    for (i = 3; i <= length(text); i++)
        n = 16 * n + index("0123456789abcdef", substr(text, i, 1)) - 1
    return n
}

function camel(words,    part, n, i, out) {
    n = split(tolower(words), part, "_")
    for (i = 1; i <= n; i++)
        out = out toupper(substr(part[i], 1, 1)) substr(part[i], 2)
    return out
}

# The line from its nth word on.
function rest(n,    text) {
    text = $0
    while (--n)
        sub(/^ *[^ ]+ */, "", text)
    return text
}

function add(what, called, text) {
    kind[++items] = what
    name[items] = called
    meaning[items] = text
}

function take(at, mode) {
    if (at % 4 || at > 252 || at in access)
        fail("the offset is misaligned, too high or taken")
    if (mode !~ /^(r|w|rw)$/)
        fail("the access must be r, w or rw")
    access[at] = mode
}

function add_register(what, called, at, mode, text) {
    take(at, mode)
    add(what, called, text)
    offset[items] = at
    register = called
}

# A bit for each word that allows this access, highest first.
function words_with(letter,    at, bits) {
    for (at = 252; at >= 0; at -= 4)
        bits = bits (at in access && index(access[at], letter) ? 1 : 0)
    return bits
}

function print_sv(    i) {
    print "// The block's registers: each one's word, and each field's lowest bit."
    print "// Generated from registers.txt, which says what they mean. Do not edit."
    print "package hl_regs_pkg;"
    for (i = 1; i <= items; i++) {
        if (kind[i] == "value")
            printf "  localparam logic [31:0] %sValue = 32'h%s;\n", camel(name[i]), digits[i]
        else if (kind[i] == "field")
            printf "  localparam int %s = %d;\n", camel(owner[i] "_" name[i]), low[i]
        else
            printf "  localparam logic [5:0] Reg%s = 6'd%d;\n", camel(name[i]), offset[i] / 4
    }
    printf "\n  localparam logic [63:0] Readable =\n      64'b%s;\n", words_with("r")
    printf "  localparam logic [63:0] Writable =\n      64'b%s;\n", words_with("w")
    print "endpackage"
}

function print_c_field(i,    macro, mask) {
    macro = "HL_BLOCK_" owner[i] "_" name[i]
    mask = 2 ^ (high[i] + 1) - 2 ^ low[i]
    printf "#define %s 0x%04x%04xU\n", macro, int(mask / 65536), mask % 65536
    if (high[i] > low[i])
        printf "#define %s_SHIFT %d\n", macro, low[i]
}

function print_c(    i, list) {
    print "/*\n * The block's registers: each one's offset in bytes, and each field's mask."
    print " * Generated from registers.txt, which says what they mean. Do not edit.\n */"
    print "#ifndef HL_BLOCK_REGS_H\n#define HL_BLOCK_REGS_H\n"
    for (i = 1; i <= items; i++) {
        if (kind[i] == "value")
            printf "#define HL_BLOCK_%s_VALUE 0x%sU\n", name[i], digits[i]
        else if (kind[i] == "field")
            print_c_field(i)
        else
            printf "#define HL_BLOCK_%s 0x%02xU\n", name[i], offset[i]
        if (kind[i] == "parameter")
            list = list sprintf(" \\\n    X(%s, HL_BLOCK_%s)", tolower(name[i]), name[i])
    }
    print "\n/* Each configuration key that has a register. */\n/* clang-format off */"
    print "#define HL_BLOCK_PARAMETERS(X)" list "\n/* clang-format on */\n\n#endif"
}

function print_md(    i, bits) {
    print "| Offset | Register | Access | Bits | Meaning |\n|---|---|---|---|---|"
    for (i = 1; i <= items; i++) {
        bits = (high[i] > low[i] ? high[i] ":" : "") low[i]
        if (kind[i] == "field")
            printf "| | | | %s `%s` | %s |\n", bits, name[i], meaning[i]
        else if (kind[i] == "register")
            printf "| 0x%02x | `%s` | %s | | %s%s |\n", offset[i], name[i], access[offset[i]],
                kind[i + 1] == "value" ? "0x" digits[i + 1] ". " : "", meaning[i]
        else if (kind[i] == "words")
            printf "| 0x%02x to 0x%02x | `%s` | r | | %s |\n", offset[i], last[i], name[i], meaning[i]
        else if (kind[i] == "wide")
            printf "| 0x%02x, 0x%02x | `%s`, `%s_HI` | %s | | %s |\n", offset[i], offset[i] + 4,
                name[i], name[i], access[offset[i]], meaning[i]
    }
    print "\n| Offset | Reads the value of |\n|---|---|"
    for (i = 1; i <= items; i++)
        if (kind[i] == "parameter")
            printf "| 0x%02x | `%s` |\n", offset[i], tolower(name[i])
}

NR > FNR {
    if ($0 == "<!-- registers -->") {
        print
        if ((inside = !inside))
            print_md()
    } else if (!inside) {
        print
    }
    next
}

/^#/ || !NF { next }
$1 == "|" { meaning[described] = meaning[described] " " rest(2); next }
{ described = items + 1 }
$1 == "parameter" { add_register($1, toupper($2), from_hex($3), "r"); next }

$1 == "register" || $1 == "wide" {
    add_register($1, $2, from_hex($3), $4, rest(5))
    if ($1 == "wide")
        add_register("high", $2 "_HI", from_hex($3) + 4, $4)
    next
}

$1 == "words" {
    add_register($1, $2, from_hex($3), "r", rest(5))
    last[items] = offset[items] + 4 * ($4 - 1)
    for (word = offset[items] + 4; word <= last[items]; word += 4)
        take(word, "r")
    next
}

$1 == "value" {
    add($1, register)
    digits[items] = $2 ~ /^0x/ ? substr($2, 3) : sprintf("%x", $2)
    next
}

$1 == "field" {
    add($1, $2, rest(4))
    owner[items] = register
    low[items] = ends[split($3, ends, ":")] + 0
    high[items] = ends[1] + 0
    next
}

{ fail("unknown word " $1) }

END {
    if (failed)
        exit 1
    if (to == "sv")
        print_sv()
    else if (to == "c")
        print_c()
    else if (NR == FNR)
        print_md()
}
