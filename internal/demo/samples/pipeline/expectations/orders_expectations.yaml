expect:
  - name: shipped_after_order
    constraint: shipped_at IS NULL OR shipped_at >= ordered_at
expect_or_drop:
  - name: has_customer
    constraint: customer_id IS NOT NULL
  - name: amount_is_positive
    constraint: amount > 0
