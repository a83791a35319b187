SELECT variant AS preset, storage_bits AS bits, avg(overlap) AS overlap,
       -- SQLite takes `trace` from the row that has the least overlap.
       (SELECT printf('%.3f, %s', min(overlap), replace(trace, '.hlt', ''))
        FROM results AS own WHERE own.variant = results.variant) AS worst,
       avg(ceiling) AS ceiling, avg(top_weight) AS top_weight, avg(loop_recall) AS loop_recall,
       avg(top_two_named) AS top_two_named,
       max(aliased) AS most_aliased, max(dropped) AS most_dropped,
       CAST(round(max(drain_rate)) AS INTEGER) AS most_drain_rate
FROM results GROUP BY variant ORDER BY storage_bits, variant
