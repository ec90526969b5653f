# Fifteen rules on events: text keys, patterns and casts on many different values, and filters.
- check: {function: is_not_null, arguments: {column: event_id}}
- check: {function: is_unique, arguments: {columns: [event_id]}}
- check: {function: regex_match, arguments: {column: event_id, regex: '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'}}
- check: {function: foreign_key, arguments: {columns: [user_id], ref_columns: [user_id], ref_df_name: users}}
- check: {function: regex_match, arguments: {column: email, regex: '^[A-Za-z0-9._-]+@[A-Za-z0-9.-]+\.[a-z]{2,}$'}}
- check: {function: is_in_list, arguments: {column: kind, allowed: ["'view'", "'click'", "'search'", "'purchase'"]}}
- check: {function: regex_match, arguments: {column: country, regex: '^[A-Z]{2}$'}}
- check: {function: regex_match, arguments: {column: url, regex: '^https://'}}
- check: {function: is_valid_date, arguments: {column: signed_up}}
- check: {function: sql_expression, arguments: {expression: received_at >= sent_at}}
- check: {function: is_not_null, arguments: {column: amount}}
  filter: kind = 'purchase'
- check: {function: is_not_less_than, arguments: {column: amount, limit: 0}}
- check: {function: is_in_range, arguments: {column: duration_ms, min_limit: 0, max_limit: 30000}}
- check: {function: is_in_range, arguments: {column: latitude, min_limit: -90, max_limit: 90}}
- check: {function: is_not_null, arguments: {column: user_id}}
  filter: kind = 'purchase'
