SELECT variant, iif(lbr_entries, lbr_period, drain_period) AS period,
       CAST(round(avg(drain_rate)) AS INTEGER) AS bytes, avg(overlap) AS overlap, min(overlap) AS worst
FROM results GROUP BY variant, period
