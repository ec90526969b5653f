-- DuckDB. The fifteen rules written by hand, all of them errors.
WITH repeated AS (
  SELECT event_id FROM events GROUP BY ALL HAVING count(*) > 1
), flags AS (
  SELECT
    event_id IS NULL AS e1,
    event_id IN (FROM repeated) AS e2,
    NOT regexp_matches(event_id, '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$') AS e3,
    user_id NOT IN (SELECT user_id FROM users) AS e4,
    NOT regexp_matches(email, '^[A-Za-z0-9._-]+@[A-Za-z0-9.-]+\.[a-z]{2,}$') AS e5,
    kind NOT IN ('view', 'click', 'search', 'purchase') AS e6,
    NOT regexp_matches(country, '^[A-Z]{2}$') AS e7,
    NOT regexp_matches(url, '^https://') AS e8,
    signed_up IS NOT NULL AND try_cast(signed_up AS DATE) IS NULL AS e9,
    received_at < sent_at AS e10,
    kind = 'purchase' AND amount IS NULL AS e11,
    amount < 0 AS e12,
    duration_ms NOT BETWEEN 0 AND 30000 AS e13,
    latitude NOT BETWEEN -90 AND 90 AS e14,
    kind = 'purchase' AND user_id IS NULL AS e15
  FROM events
)
SELECT count(*), count_if(COLUMNS(*)),
  count_if(e1 OR e2 OR e3 OR e4 OR e5 OR e6 OR e7 OR e8 OR e9 OR e10 OR e11 OR e12 OR e13 OR e14 OR e15), 0
FROM flags
