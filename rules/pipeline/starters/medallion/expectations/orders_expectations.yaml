expect:
  - name: has_status
    constraint: status IS NOT NULL
expect_or_drop:
  - name: has_customer
    constraint: customer_id IS NOT NULL
  - name: amount_is_positive
    constraint: amount > 0
