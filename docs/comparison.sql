SELECT variant,
       round(max(overlap) FILTER (WHERE storage_bits <= 4096), 3) AS "4,096 bits",
       round(max(overlap) FILTER (WHERE storage_bits <= 8192), 3) AS "8,192 bits",
       round(max(overlap) FILTER (WHERE storage_bits <= 16384), 3) AS "16,384 bits"
FROM means WHERE aliased < 0.01 GROUP BY variant ORDER BY 4 DESC
