"""Prints a file's twenty commonest words."""

import sys

counts: dict[str, int] = {}
with open(sys.argv[1], encoding="latin-1") as lines:
    for line in lines:
        for word in line.lower().split():
            counts[word] = counts.get(word, 0) + 1
for word in sorted(counts, key=lambda each: -counts[each])[:20]:
    print(counts[word], word)
