# Groups the first 20,000 lines by their first word, and gives each group's mean length.
[limit(20000; inputs) | {word: (split(" ")[0] // ""), length: length}]
| group_by(.word)
| map({word: .[0].word, mean: (map(.length) | add / length)})
