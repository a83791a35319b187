# Reads a VCD file. With `signals` set to names below the detector, prints each cycle's number and
# their values in decimal. Without, lists every signal as GTKWave names it.
function decimal(bits,    value, i) {
    for (i = 1; i <= length(bits); i++) value = 2 * value + substr(bits, i, 1)
    return value
}

function sample(    i) {
    if (time == "" || time % 1000) return
    printf "%.0f", time / 1000
    for (i = 1; i <= count; i++) printf " %.0f", decimal(now[code["TOP.hl_detector." wanted[i]]])
    print ""
}

BEGIN { count = split(signals, wanted) }
$1 == "$scope" { outer[++depth] = scope; scope = scope $3 "." }
$1 == "$upscope" { scope = outer[depth--] }
$1 == "$var" {
    code[scope $5] = $4
    if (!count) print scope $5 ($6 == "$end" ? "" : $6 == "[0:0]" ? "[0]" : $6)
}
!count { next }
/^#/ { sample(); time = substr($0, 2) }
/^b/ { now[$2] = substr($1, 2) }
/^[01]/ { now[substr($0, 2)] = substr($0, 1, 1) }
END { sample() }
