-- DuckDB. Writes orders and customers into the current folder. With the variable faulty, each kind
-- of fault is planted in rows of its own.
CREATE MACRO planted(i, n) AS getvariable('faulty') AND i % 997 = n;
COPY (SELECT i AS id, 'Customer ' || i AS name FROM range(getvariable('rows') // 10) t(i)) TO 'customers.parquet';
COPY (
  SELECT
    CASE WHEN planted(i, 1) THEN i - 1 ELSE i END AS id,
    CASE WHEN planted(i, 2) THEN -1 ELSE CAST(hash(i) % (getvariable('rows') // 10) AS BIGINT) END AS customer_id,
    CASE WHEN planted(i, 3) THEN 'lost' ELSE ['open', 'paid', 'shipped', 'refunded'][i % 4 + 1] END AS status,
    CASE WHEN planted(i, 4) THEN NULL ELSE ['EUR', 'USD', 'NOK'][i % 3 + 1] END AS currency,
    CAST(CASE WHEN planted(i, 5) THEN -1 ELSE hash(i, 1) % 50000 / 100 END AS DECIMAL(10, 2)) AS amount,
    CAST(CASE WHEN planted(i, 6) THEN 100 ELSE i % 99 + 1 END AS INTEGER) AS quantity,
    CASE WHEN planted(i, 7) THEN 'x' ELSE 'SKU-' || lpad(CAST(hash(i, 2) % 100000 AS VARCHAR), 5, '0') END AS sku,
    CASE WHEN planted(i, 8) OR i % 50 = 0 AND getvariable('faulty') THEN NULL WHEN planted(i, 9) THEN 'n/a' ELSE 'Note ' || i % 1000 END AS note,
    CASE WHEN i < 2 THEN NULL ELSE i END AS invoice,
    TIMESTAMP '2024-01-01' + to_seconds(i) AS placed_at,
    TIMESTAMP '2024-01-01' + to_seconds(CASE WHEN planted(i, 10) THEN i - 60 ELSE i + 3600 END) AS shipped_at
  FROM range(getvariable('rows')) t(i)
) TO 'orders.parquet';
