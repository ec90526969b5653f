contract:
  id: order_items
  version: "1.0.0"
  table: sales.order_items
  owner: sales-data
  consumers: [warehouse-picking]
  columns:
    - {name: order_id, type: integer, nullable: false}
    - {name: sku, nullable: false}
    - {name: unit_price, min: 0}
  volume: {min_rows: 1000}
  rules:
    - name: every line has an order
      sql: SELECT count(*) FROM sales.order_items i LEFT JOIN sales.orders o USING (order_id) WHERE o.order_id IS NULL
