-- Spark SQL over the frequency table. Each section's rows are (section, col, text, text, numbers…).
WITH totals AS (
  SELECT col, sum(copies) AS all_rows,
    sum(CASE WHEN num IS NULL AND val IS NULL THEN copies END) AS missing,
    count_if(num IS NOT NULL OR val IS NOT NULL) AS different,
    count_if(copies = 1 AND (num IS NOT NULL OR val IS NOT NULL)) AS singles,
    sum(CASE WHEN num IS NOT NULL THEN copies END) AS numbers,
    min(num) AS low, max(num) AS high,
    sum(CASE WHEN abs(num) BETWEEN 1e-100 AND 1e100 THEN num * copies ELSE 0D END) AS total,
    sum(CASE WHEN num < 0 THEN copies END) AS negatives,
    sum(CASE WHEN num = 0 THEN copies END) AS zeros,
    count_if(num <> rint(num)) AS fractions
  FROM frequencies GROUP BY col
), ranked AS (
  SELECT col, num, copies, sum(copies) OVER (PARTITION BY col ORDER BY num ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS so_far
  FROM frequencies WHERE num IS NOT NULL
), steps AS (
  -- The least value in each thousandth of the rows.
  SELECT r.col, floor(CAST(so_far AS DOUBLE) * 1000D / CAST(numbers AS DOUBLE)) AS step, min(num) AS num
  FROM ranked r JOIN totals t ON r.col = t.col GROUP BY 1, 2
), quantiles AS (
  SELECT col, min(CASE WHEN step >= 1 THEN num END) AS q1, min(CASE WHEN step >= 10 THEN num END) AS q10,
    min(CASE WHEN step >= 50 THEN num END) AS q50, min(CASE WHEN step >= 250 THEN num END) AS q250,
    min(CASE WHEN step >= 500 THEN num END) AS q500, min(CASE WHEN step >= 750 THEN num END) AS q750,
    min(CASE WHEN step >= 950 THEN num END) AS q950, min(CASE WHEN step >= 990 THEN num END) AS q990,
    min(CASE WHEN step >= 999 THEN num END) AS q999
  FROM steps GROUP BY col
), bins AS (
  SELECT q.col, q10 AS first_edge, q990 AS last_edge, total / numbers AS mean,
    CASE WHEN fractions = 0 AND q990 / 24D - q10 / 24D < 1e9 THEN CAST(ceil((q990 - q10 + 1D) / 24D) AS DOUBLE)
      WHEN q990 > q10 THEN q990 / 24D - q10 / 24D ELSE 1D END AS width
  FROM quantiles q JOIN totals t ON q.col = t.col
), shapes AS (
  SELECT f.col, regexp_replace(regexp_replace(regexp_replace(regexp_replace(left(val, 60),
    '[a-z]+', 'a'), '[A-Z]', 'A'), '[0-9]', '9'), '[^\\x00-\\x7F]', 'ä') AS shape, sum(copies) AS copies
  FROM frequencies f JOIN totals t ON f.col = t.col
  WHERE CASE WHEN lot % (different DIV 20000 + 1) = 0 THEN trim(val) <> '' ELSE false END GROUP BY 1, 2
)
SELECT 0, col, '', '', all_rows, missing, different, singles, numbers, low, high, total, negatives, zeros, fractions FROM totals
UNION ALL
SELECT 1, col, min(val), max(val), sum(CASE WHEN val = '' THEN copies WHEN NOT startswith(val, ' ') THEN 0 WHEN trim(val) = '' THEN copies END),
  min(length(val)), max(length(val)), 0, 0, 0, 0, 0, 0, 0, 0
FROM frequencies WHERE num IS NULL AND val IS NOT NULL GROUP BY col
UNION ALL
SELECT 2, f.col, min(CASE WHEN num = low THEN val END), max(CASE WHEN num = high THEN val END), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
FROM frequencies f JOIN totals t ON f.col = t.col WHERE num = low OR num = high GROUP BY f.col
UNION ALL
SELECT 3, col, '', '', q1, q10, q50, q250, q500, q750, q950, q990, q999, 0, 0 FROM quantiles
UNION ALL
SELECT 4, col, '', '', bin, sum(copies), min(first_edge), min(width), sum(square), 0, 0, 0, 0, 0, 0 FROM (
  SELECT f.col, copies, first_edge, width,
    CASE WHEN num < first_edge THEN -1 WHEN num > last_edge THEN 24 WHEN width = 0 THEN 0 ELSE least(floor((num / 2D - first_edge / 2D) / width * 2D), 23) END AS bin,
    CASE WHEN abs(num - mean) BETWEEN 1e-100 AND 1e101 THEN (num - mean) * (num - mean) * copies ELSE 0D END AS square
  FROM frequencies f JOIN bins b ON f.col = b.col WHERE num IS NOT NULL
) binned GROUP BY col, bin
UNION ALL
SELECT 5, col, left(val, 200), '', copies, num, place, 0, 0, 0, 0, 0, 0, 0, 0 FROM (
  SELECT f.col, val, num, copies, row_number() OVER (PARTITION BY f.col ORDER BY copies DESC, num, val) AS place
  FROM frequencies f JOIN totals t ON f.col = t.col WHERE (num IS NOT NULL OR val IS NOT NULL) AND (copies > 1 OR different <= 20000)
) commonest WHERE place <= 64
UNION ALL
SELECT 6, col, shape, '', copies, place, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM (
  SELECT col, shape, copies, row_number() OVER (PARTITION BY col ORDER BY copies DESC, shape) AS place FROM shapes
) commonest WHERE place <= 32
UNION ALL
SELECT 7, col, '', '', sum(copies), sum(CASE WHEN contains(shape, 'A') THEN copies END), sum(CASE WHEN contains(shape, 'a') THEN copies END),
  sum(CASE WHEN contains(shape, '9') THEN copies END), sum(CASE WHEN contains(shape, ' ') THEN copies END),
  sum(CASE WHEN shape RLIKE '[^Aa9 ]' THEN copies END), 0, 0, 0, 0, 0
FROM shapes GROUP BY col
