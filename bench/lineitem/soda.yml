# The same twenty rules as a Soda Core 4 contract. Each is named after its place in rules.yml.
dataset: bench/main/lineitem
columns:
  - {name: l_orderkey, checks: [{missing: {name: rule1}}, {invalid: {name: rule20, valid_reference_data: {dataset: bench/main/orders, column: o_orderkey}}}]}
  - {name: l_partkey, checks: [{missing: {name: rule2}}]}
  - {name: l_suppkey, checks: [{missing: {name: rule3}}]}
  - {name: l_quantity, checks: [{missing: {name: rule4}}, {invalid: {name: rule7, valid_min: 1, valid_max: 50}}]}
  - {name: l_shipdate, checks: [{missing: {name: rule5}}]}
  - {name: l_comment, checks: [{missing: {name: rule6, missing_values: [""]}}, {invalid: {name: rule17, valid_max_length: 44}}]}
  - {name: l_discount, checks: [{invalid: {name: rule8, valid_min: 0, valid_max: 0.1}}]}
  - {name: l_tax, checks: [{invalid: {name: rule9, valid_min: 0, valid_max: 0.08}}]}
  - {name: l_extendedprice, checks: [{invalid: {name: rule10, valid_min: 0}}]}
  - {name: l_linenumber, checks: [{invalid: {name: rule11, valid_max: 7}}]}
  - {name: l_returnflag, checks: [{invalid: {name: rule12, valid_values: [A, "N", R]}}]}
  - {name: l_linestatus, checks: [{invalid: {name: rule13, valid_values: [F, O]}}]}
  - {name: l_shipinstruct, checks: [{invalid: {name: rule14, valid_values: [COLLECT COD, DELIVER IN PERSON, NONE, TAKE BACK RETURN]}}]}
  - {name: l_shipmode, checks: [{invalid: {name: rule15, valid_format: {name: upper case words, regex: "^[A-Z]+( [A-Z]+)?$"}}}]}
checks:
  - failed_rows: {name: rule16, qualifier: received, expression: "l_receiptdate < l_shipdate"}
  - failed_rows: {name: rule18, qualifier: open, expression: "NOT (l_linestatus = 'F' OR l_returnflag = 'N')"}
  - duplicate: {name: rule19, columns: [l_orderkey, l_linenumber]}
