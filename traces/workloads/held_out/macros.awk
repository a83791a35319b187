# Counts the names in a C file, and how many of its macros are defined in hexadecimal.
/^#[ \t]*define/ && $3 ~ /^0x[0-9a-fA-F]+/ { hexadecimal++ }
{
    count = split($0, names, /[^A-Za-z0-9_]+/)
    for (i = 1; i <= count; i++)
        seen[tolower(names[i])]++
}
END { print length(seen), hexadecimal }
