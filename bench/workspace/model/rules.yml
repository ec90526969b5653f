- check: {function: is_not_null, arguments: {column: id}}
- check: {function: is_unique, arguments: {columns: [id]}}
- name: amount_in_range
  check: {function: is_in_range, arguments: {column: amount, min_limit: 0, max_limit: 500}}
  user_metadata: {tier: gold, description: Larger amounts are usually in cents.}
- name: status_known
  check: {function: is_in_list, arguments: {column: status, allowed: [open, paid, shipped]}}
- check: {function: is_not_null_and_not_empty, arguments: {column: email}}
  criticality: warn
- check: {function: regex_match, arguments: {column: email, regex: "^[^@]+@[^@]+$"}}
- check: {function: is_not_null, arguments: {column: customer}}
  filter: status <> 'open'
- check: {function: is_not_less_than, arguments: {column: customer, limit: 1}}
- check: {function: is_not_null, arguments: {column: placed_on}}
- check: {function: is_not_in_future, arguments: {column: placed_on}}
  criticality: warn
- name: paid_has_amount
  check: {function: sql_expression, arguments: {expression: "status <> 'paid' OR amount IS NOT NULL"}}
