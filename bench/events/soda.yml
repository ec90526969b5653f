# The same fifteen rules as a Soda Core 4 contract. Each is named after its place in rules.yml.
dataset: bench/main/events
columns:
  - name: event_id
    checks:
      - missing: {name: rule1}
      - duplicate: {name: rule2}
      - invalid: {name: rule3, valid_format: {name: uuid, regex: '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'}}
  - name: user_id
    checks:
      - invalid: {name: rule4, valid_reference_data: {dataset: bench/main/users, column: user_id}}
      - missing: {name: rule15, filter: kind = 'purchase'}
  - {name: email, checks: [{invalid: {name: rule5, valid_format: {name: email, regex: '^[A-Za-z0-9._-]+@[A-Za-z0-9.-]+\.[a-z]{2,}$'}}}]}
  - {name: kind, checks: [{invalid: {name: rule6, valid_values: [view, click, search, purchase]}}]}
  - {name: country, checks: [{invalid: {name: rule7, valid_format: {name: code, regex: '^[A-Z]{2}$'}}}]}
  - {name: url, checks: [{invalid: {name: rule8, valid_format: {name: secure, regex: '^https://'}}}]}
  - {name: amount, checks: [{missing: {name: rule11, filter: kind = 'purchase'}}, {invalid: {name: rule12, valid_min: 0}}]}
  - {name: duration_ms, checks: [{invalid: {name: rule13, valid_min: 0, valid_max: 30000}}]}
  - {name: latitude, checks: [{invalid: {name: rule14, valid_min: -90, valid_max: 90}}]}
checks:
  - failed_rows: {name: rule9, qualifier: date, expression: signed_up IS NOT NULL AND try_cast(signed_up AS DATE) IS NULL}
  - failed_rows: {name: rule10, qualifier: order, expression: received_at < sent_at}
