# The demo's history, in stages. The steward saves each stage's rules; the approver gives its verdict.
- submit: true
  verdict: approve
  tables:
    sales.orders:
      - name: order_id_unique
        criticality: error
        check: {function: is_unique, arguments: {columns: [order_id]}}
        user_metadata: {tier: gold}
      - name: amount_in_range
        criticality: error
        check: {function: is_in_range, arguments: {column: amount, min_limit: 0, max_limit: 500}}
        user_metadata: {description: Amounts outside this range distort the daily revenue report., tier: gold}
      - name: status_known
        criticality: error
        check: {function: is_in_list, arguments: {column: status, allowed: [open, paid, shipped, delivered, cancelled]}}
      - name: customer_exists
        criticality: error
        check:
          function: foreign_key
          arguments: {columns: [customer_id], ref_columns: [customer_id], ref_table: local.sales.customers}
      - name: shipped_after_ordered
        criticality: warn
        check: {function: sql_expression, arguments: {expression: shipped_at >= ordered_at}}
    sales.customers:
      - name: customer_id_unique
        criticality: error
        check: {function: is_unique, arguments: {columns: [customer_id]}}
      - name: email_present
        criticality: warn
        check: {function: is_not_null_and_not_empty, arguments: {column: email}}
        user_metadata: {pii: ""}
    sales.order_items:
      - name: quantity_positive
        criticality: error
        check: {function: is_not_less_than, arguments: {column: quantity, limit: 1}}
    catalog.products:
      - name: sku_format
        criticality: warn
        check: {function: regex_match, arguments: {column: sku, regex: '^[A-Z]{3}-\d{4}$'}}
      - name: name_in_house_style
        criticality: warn
        check: {function: follows_house_style, arguments: {column: name}}
        user_metadata: {description: "A function of the team's own, which only the pipeline has.", pipeline_only: "true"}
      - name: price_ends_in_99
        criticality: warn
        check: {function: sql_expression, arguments: {expression: "round(list_price * 100) % 100 = 99"}}
    catalog.suppliers:
      - name: lead_time_agreed
        criticality: warn
        check: {function: is_not_greater_than, arguments: {column: "`Lead time`", limit: "{{ longest_lead_days }}"}}
    web.visits:
      - name: device_known
        criticality: error
        check: {function: is_in_list, arguments: {column: device.kind, allowed: [phone, tablet, desktop]}}
    __sql_check__/payments_match_orders:
      - name: payments_match_orders
        criticality: warn
        check:
          function: sql_query
          arguments:
            query: >-
              SELECT p.payment_id, p.amount AS paid, o.amount AS ordered
              FROM local.finance.payments p JOIN local.sales.orders o USING (order_id) WHERE p.amount <> o.amount

- submit: true
  note: Business customers now order above 500.
  tables:
    sales.orders:
      - name: amount_in_range
        criticality: error
        check: {function: is_in_range, arguments: {column: amount, min_limit: 6, max_limit: 1000}}
        user_metadata: {description: Amounts outside this range distort the daily revenue report., tier: gold}

- submit: true
  note: Refunds have been a status since the autumn.
  tables:
    sales.orders:
      - name: status_known
        criticality: error
        check: {function: is_in_list, arguments: {column: status, allowed: [open, paid, shipped, delivered, cancelled, refunded]}}

- submit: true
  tables:
    sales.orders:
      - name: shipped_has_date
        criticality: error
        check:
          function: sql_expression
          arguments: {expression: "NOT (status IN ('shipped', 'delivered')) OR shipped_at IS NOT NULL"}
        user_metadata: {description: Delivery times cannot be measured without it., dimension: completeness}

- submit: true
  verdict: reject
  reason: Plenty of real products weigh under half a kilo. Please allow 0.
  tables:
    catalog.products:
      - name: weight_plausible
        criticality: error
        check: {function: is_in_range, arguments: {column: weight_kg, min_limit: 0.5, max_limit: 40}}

- tables:
    finance.payments:
      - name: payment_has_order
        criticality: error
        check:
          function: foreign_key
          arguments: {columns: [order_id], ref_columns: [order_id], ref_table: local.sales.orders}
