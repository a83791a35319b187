# Judges the output of `loops --json` by the counts of the source, which are in $source. Gives a row
# for each source loop that ran twice in some entry, with `exact`.
#
# A machine loop belongs to the innermost source loop that holds its line. Where a compiler has
# made several of one, as by unswitching, they are added up. An entry with no trip is none.
def owner($line): [$source[] | select(.first <= $line and $line <= .last)] | max_by(.first).first;

[.loops[] | select(.function // "" | test("^f[0-9]+$")) | .owner = owner(.line // 0)] as $found
| $source[] | select(.trips > .entries) | . as $loop
| [$found[] | select(.owner == $loop.first)] as $own
| .found = {
    loops: ($own | length),
    entries: ([$own[].histogram[] | select(.from > 0).entries] | add),
    trips: ([$own[].trips] | add),
    top: (if .is_innermost and ($own | length) == 1
          then [$own[0].top_iterations[0, 1] | .count // 0] else .top end)
  }
| .exact = (.entries == .found.entries and .trips == .found.trips and .top == .found.top)
