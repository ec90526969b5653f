apiVersion: v3.1.0
kind: DataContract
id: orders
version: 1.0.0
status: active
servers:
  - {server: local, type: local, format: parquet, path: "./{model}.parquet"}
schema:
  - name: orders
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - {name: customer_id, logicalType: integer, required: true, relationships: [{to: customers.id}]}
      - name: status
        logicalType: string
        required: true
        quality:
          - {id: known_status, metric: invalidValues, arguments: {validValues: [open, paid, shipped, refunded]}, mustBe: 0}
      - {name: currency, logicalType: string, required: true}
      - {name: amount, logicalType: number, logicalTypeOptions: {minimum: 0}}
      - {name: quantity, logicalType: integer, logicalTypeOptions: {exclusiveMaximum: 100}}
      - {name: sku, logicalType: string, logicalTypeOptions: {pattern: "^SKU-[0-9]{5}$", minLength: 9}}
      - name: note
        logicalType: string
        quality:
          - {id: few_null_notes, metric: nullValues, mustBeLessThan: 1, unit: percent}
          - {id: no_missing_notes, metric: missingValues, arguments: {missingValues: [n/a]}, mustBe: 0}
      - name: invoice
        logicalType: integer
        quality:
          - {id: some_null_invoices, metric: nullValues, mustBeBetween: [0, 2]}
          - {id: no_repeated_invoices, metric: duplicateValues, mustBe: 0}
      - {name: placed_at, logicalType: timestamp, required: true}
      - {name: shipped_at, logicalType: timestamp}
    quality:
      - {id: enough_rows, metric: rowCount, mustBeGreaterThan: 500}
      - {id: ships_after, type: sql, query: "SELECT count(*) FROM {object} WHERE shipped_at < placed_at", mustBe: 0}
  - name: customers
    properties:
      - {name: id, logicalType: integer, required: true, unique: true}
      - {name: name, logicalType: string}
slaProperties:
  - {property: freshness, value: 24, unit: h, element: orders.placed_at}
  - {property: retention, value: 100, unit: y, element: orders.placed_at}
