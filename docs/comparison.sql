WITH designs AS (
    SELECT variant, storage_bits, avg(overlap) AS mean, min(overlap) AS worst
    FROM results GROUP BY variant, config HAVING avg(aliased) < 0.01
), best AS (
    -- SQLite takes `worst` from the row that has the greatest mean.
    SELECT variant, column1 AS budget, printf('%.3f (%.3f)', max(mean), worst) AS cell
    FROM designs JOIN (VALUES (4096), (8192), (16384)) ON storage_bits <= column1
    GROUP BY variant, budget
)
SELECT variant,
       max(cell) FILTER (WHERE budget = 4096) AS "4,096 bits",
       max(cell) FILTER (WHERE budget = 8192) AS "8,192 bits",
       max(cell) FILTER (WHERE budget = 16384) AS "16,384 bits"
FROM best GROUP BY variant ORDER BY 4 DESC
