-- Postgres. The twenty rules written by hand as one statement: the rows, then a count per rule.
SELECT count(*),
  count(*) FILTER (WHERE l.l_orderkey IS NULL), count(*) FILTER (WHERE l_partkey IS NULL), count(*) FILTER (WHERE l_suppkey IS NULL),
  count(*) FILTER (WHERE l_quantity IS NULL), count(*) FILTER (WHERE l_shipdate IS NULL),
  count(*) FILTER (WHERE l_comment IS NULL OR l_comment = ''),
  count(*) FILTER (WHERE l_quantity NOT BETWEEN 1 AND 50), count(*) FILTER (WHERE l_discount NOT BETWEEN 0 AND 0.1),
  count(*) FILTER (WHERE l_tax NOT BETWEEN 0 AND 0.08), count(*) FILTER (WHERE l_extendedprice < 0), count(*) FILTER (WHERE l_linenumber > 7),
  count(*) FILTER (WHERE l_returnflag NOT IN ('A', 'N', 'R')), count(*) FILTER (WHERE l_linestatus NOT IN ('F', 'O')),
  count(*) FILTER (WHERE l_shipinstruct NOT IN ('COLLECT COD', 'DELIVER IN PERSON', 'NONE', 'TAKE BACK RETURN')),
  count(*) FILTER (WHERE l_shipmode !~ '^[A-Z]+( [A-Z]+)?$'),
  count(*) FILTER (WHERE l_receiptdate < l_shipdate), count(*) FILTER (WHERE length(l_comment) > 44),
  count(*) FILTER (WHERE NOT (l_linestatus = 'F' OR l_returnflag = 'N')),
  (SELECT coalesce(sum(n), 0)::bigint FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_orderkey, l_linenumber HAVING count(*) > 1) repeated),
  (SELECT count(*) FROM lineitem WHERE NOT EXISTS (SELECT FROM orders WHERE o_orderkey = l_orderkey))
FROM lineitem l
