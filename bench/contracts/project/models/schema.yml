models:
  - name: customers
    config: {tags: [timed]}
    columns:
      - {name: id, data_type: bigint, data_tests: [{unique: {name: unique_customer}}, {not_null: {name: present_customer}}]}
      - {name: name, data_type: string}
  - name: orders
    config: {tags: [timed]}
    columns:
      - {name: id, data_type: bigint, constraints: [{type: not_null}], data_tests: [{unique: {name: unique_id}}]}
      - name: customer_id
        data_type: bigint
        data_tests:
          - relationships: {name: known_customer, arguments: {to: "ref('customers')", field: id}}
      - name: status
        data_type: string
        data_tests:
          - not_null: {name: present_status}
          - accepted_values: {name: known_status, arguments: {values: [open, paid, shipped, refunded]}}
          - accepted_values: {name: few_odd_statuses, arguments: {values: [open, paid, shipped, refunded]}, config: {error_if: ">1", warn_if: ">0"}}
      - name: currency
        data_type: string
        data_tests:
          - not_null: {name: present_currency}
          - not_null: {name: present_currency_of_first, config: {where: "id < 4"}}
      - {name: amount, data_type: "decimal(10,2)"}
      - name: quantity
        data_type: integer
        data_tests:
          - accepted_values: {name: small_quantity, arguments: {values: [1, 2], quote: false}, config: {where: "id < 2"}}
      - {name: sku, data_type: string}
      - {name: note, data_type: string, data_tests: [{not_null: {name: present_note, config: {severity: warn}}}]}
      - {name: invoice, data_type: bigint, data_tests: [{unique: {name: unique_invoice}}]}
      - {name: placed_at, data_type: timestamp}
      - {name: shipped_at, data_type: timestamp}

  # dbt refuses to build a model that breaks its contract, so each of these has one way to break it.
  - {name: keyed, columns: [{name: id, data_type: bigint, constraints: [{type: primary_key}]}]}
  - {name: required, columns: [{name: currency, data_type: string, constraints: [{type: not_null}]}]}
  - {name: checked, columns: [{name: amount, data_type: "decimal(10,2)", constraints: [{type: check, expression: amount >= 0}]}]}
  - {name: retyped, columns: [{name: quantity, data_type: string}]}
  - {name: widened, columns: [{name: quantity, data_type: integer}]}
