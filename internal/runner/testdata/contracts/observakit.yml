# Every clause holds in the good table of contract_test.go, and one cell of the bad table breaks it.
contract:
  id: every_clause
  version: "1.0.0"
  table: shop.items
  columns:
    - {name: retyped, type: integer}
    - {name: renamed}
    - {name: present, nullable: false}
    - {name: code, unique: true}
    - {name: sparse, unique: true}
    - {name: status, allowed_values: [open, NO, "it's"]}
    - {name: digit, allowed_values: ["1", 2]}
    - {name: low, min: 0}
    - {name: high, max: 9.5}
    - {name: date, min: 2024-01-01}
  volume: {min_rows: 4}
  freshness: {column: seen, warn_after: 2h, fail_after: 1d}
  rules:
    - name: no negatives
      sql: |
        -- A comment may come first, and a semicolon last.
        SELECT COUNT(*) FROM shop.items WHERE low < 0;
    - name: chained
      sql: WITH items AS (SELECT high FROM items) SELECT MAX(high) FROM items
      assert: 0 <= result <= 9.5
    - name: none is not zero
      sql: SELECT MIN(low) FROM shop.items i WHERE i.low < 0
      assert: result is None
    - name: text
      sql: SELECT MAX(status) FROM shop.items
      assert: result in ('open', 'paid')
    - name: another table
      sql: SELECT COUNT(*) FROM shop.items i LEFT JOIN parents p ON i.parent = p.id WHERE i.parent IS NOT NULL AND p.id IS NULL
