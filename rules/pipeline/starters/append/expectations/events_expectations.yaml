expect_or_drop:
  - name: has_id
    constraint: event_id IS NOT NULL
