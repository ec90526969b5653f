table: TABLE
schema: local.SCHEMA
comment: One row for each of the TABLE.
columns:
  - {name: id, type: bigint, comment: Given out in order.}
  - {name: status, type: varchar, comment: How far it has got.}
  - {name: amount, type: bigint, comment: In whole euros.}
  - {name: customer, type: bigint, comment: Who placed it.}
  - {name: email, type: varchar, comment: Where receipts are sent., pii: EMAIL}
  - {name: placed_on, type: date, partition: true, comment: The day on which it was placed.}
pii:
  EMAIL: {drop_on: delete}
retention: {days: 1825}
