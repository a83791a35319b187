"""Prints the words that start most lines of a file, and what most often follows each."""

import sys

followers: dict[str, list[str]] = {}
with open(sys.argv[1], encoding="latin-1") as lines:
    for line in lines:
        words = line.upper().split()
        if len(words) > 1:
            followers.setdefault(words[0], []).extend(words[1:])
for first in sorted(followers, key=lambda each: len(followers[each]))[-10:]:
    tally: dict[str, int] = {}
    for word in followers[first]:
        tally[word] = tally.get(word, 0) + 1
    print(first, max(tally, key=lambda each: tally[each]))
