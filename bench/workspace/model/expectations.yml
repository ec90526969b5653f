expect_or_drop:
  - {name: has_customer, constraint: customer IS NOT NULL}
