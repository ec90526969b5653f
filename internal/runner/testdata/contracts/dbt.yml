# Every clause holds in the good table of contract_test.go, and one cell of the bad table breaks it.
models:
  - name: things
    config: {alias: items, meta: {contract: true}}
    constraints:
      - {type: primary_key, columns: [present]}
      - {type: check, name: portable, expression: '"low" >= 0'}
      - {type: foreign_key, columns: [parent, digit], expression: "parents (id, digit)"}
    data_tests:
      - dbt_utils.expression_is_true: {expression: "high <= 9.5", where: "high > 1", tags: contract}
      - dbt_utils.unique_combination_of_columns: {combination_of_columns: [code, sparse], tags: contract}
      - dbt_utils.recency: {field: seen, datepart: hour, interval: 12, tags: contract}
      - dbt_utils.equal_rowcount: {compare_model: "ref('parents')", tags: contract}
      - dbt_expectations.expect_table_row_count_to_be_between: {min_value: 4, tags: contract}
      - dbt_expectations.expect_column_pair_values_A_to_be_greater_than_B: {column_A: digit, column_B: "low * -4", tags: contract}
    columns:
      - {name: retyped, data_type: int}
      - name: present
        tags: contract
        data_tests:
          - dbt_utils.not_null_proportion: {at_least: 0.9}
          - not_null: {name: warns, warn_if: ">0", error_if: ">5"}
      - name: code
        constraints: [{type: unique}]
        tags: contract
        data_tests:
          - unique: {name: counts_values, error_if: ">= 1", where: "code <> ''"}
      - name: status
        tags: contract
        data_tests:
          - accepted_values: {arguments: {values: [open, NO, "it's"]}}
          - dbt_utils.not_accepted_values: {values: [unknown]}
          - dbt_expectations.expect_column_values_to_match_regex: {regex: "^[nio]", flags: i}
          - dbt_expectations.expect_column_value_lengths_to_be_between: {max_value: 4}
      - name: mail
        tags: contract
        data_tests:
          - dbt_expectations.expect_column_values_to_match_like_pattern: {like_pattern: "%@%"}
      - name: link
        tags: contract
        data_tests: [dbt_utils.not_empty_string]
      - name: low
        tags: contract
        data_tests:
          - dbt_utils.accepted_range: {min_value: -1, inclusive: false}
          - dbt_utils.expression_is_true: {expression: ">= 0"}
          - dbt_expectations.expect_column_min_to_be_between: {min_value: 0}
          - dbt_expectations.expect_column_mean_to_be_between: {min_value: 0, group_by: [present]}
      - name: date
        tags: contract
        data_tests:
          - dbt_expectations.expect_column_values_to_be_between: {min_value: "CAST('2024-01-01' AS DATE)"}
      - name: parent
        tags: contract
        data_tests:
          - relationships: {to: "ref('parents')", field: id}
          - dbt_utils.relationships_where: {to: "ref('parents')", field: id, to_condition: "digit > 0"}
