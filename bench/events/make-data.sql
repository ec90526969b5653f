-- DuckDB. Five million web events and their 500,000 users, keyed by text. About one value in 4,000 is bad.
CREATE MACRO draw(n, salt, below) AS (hash(n * 32 + salt) % below)::BIGINT;
CREATE MACRO bad(n, salt) AS draw(n, salt + 16, 4001) = 0;
CREATE MACRO user_key(n) AS 'usr_' || left(md5(n::VARCHAR), 16);

COPY (SELECT user_key(n) AS user_id FROM range(500000) rows(n)) TO 'users.parquet';
COPY (
  SELECT
    md5((n - bad(n, 0)::INT)::VARCHAR)::UUID::VARCHAR AS event_id,
    CASE WHEN draw(n, 1, 10) > 0 THEN user_key(draw(n, 2, 500000) + 500000 * bad(n, 1)::INT) END AS user_id,
    'person.' || draw(n, 2, 500000) || CASE WHEN bad(n, 2) THEN ' at ' ELSE '@' END || ['example.com', 'mail.example.org'][draw(n, 3, 2) + 1] AS email,
    CASE WHEN bad(n, 3) THEN 'Click ' ELSE ['view', 'view', 'click', 'search', 'purchase'][draw(n, 4, 5) + 1] END AS kind,
    CASE WHEN bad(n, 4) THEN 'uk' ELSE ['NO', 'DE', 'US', 'JP', 'BR', 'IN'][draw(n, 5, 6) + 1] END AS country,
    CASE WHEN bad(n, 5) THEN 'htp://' ELSE 'https://' END || 'shop.example.com/item/' || draw(n, 6, 2000000) AS url,
    CASE WHEN bad(n, 6) THEN '2026-02-30' ELSE (DATE '2020-01-01' + draw(n, 7, 2400)::INT)::VARCHAR END AS signed_up,
    TIMESTAMP '2026-01-01' + to_seconds(n * 5) AS sent_at,
    sent_at + to_milliseconds(draw(n, 8, 9000) - 10000 * bad(n, 7)::INT) AS received_at,
    CASE WHEN kind = 'purchase' AND NOT bad(n, 8) THEN draw(n, 9, 50000) / 100 - 600 * bad(n, 9)::INT END AS amount,
    (draw(n, 10, 3000) + 60000 * bad(n, 10)::INT)::INT AS duration_ms,
    draw(n, 11, 1800000) / 10000 - 90 + 200 * bad(n, 11)::INT AS latitude
  FROM range(5000000) rows(n)
) TO 'events.parquet';
