# Each check's columns are its slots.
- id: key-present
  group: Keys
  title: Identifier is present
  slots:
    id: {pattern: 'id, *_id, *_key'}
  check: {function: is_not_null, arguments: {column: id}}
- id: key-unique
  group: Keys
  title: Primary key is unique
  slots:
    id: {pattern: 'id, uuid, pk'}
  check: {function: is_unique, arguments: {columns: [id]}}
- id: key-positive
  group: Keys
  title: Numeric identifier is at least 1
  slots:
    id: {pattern: 'id, *_id', type: number}
  check: {function: is_not_less_than, arguments: {column: id, limit: 1}}
- id: key-uuid
  group: Keys
  title: UUID is well formed
  slots:
    uuid: {pattern: '*uuid, *guid', type: text}
  check: {function: is_valid_uuid, arguments: {column: uuid}}
- id: key-no-spaces
  group: Keys
  title: Identifier has no spaces
  slots:
    id: {pattern: 'id, *_id, *_key, sku', type: text}
  check: {function: regex_match, arguments: {column: id, regex: '^\S+$'}}
- id: email-valid
  group: Contact details
  title: Email address is well formed
  slots:
    email: {pattern: '*email, *e_mail, *email_address', type: text}
  check: {function: is_valid_email, arguments: {column: email}}
- id: email-lower-case
  group: Contact details
  title: Email address is in lower case
  slots:
    email: {pattern: '*email, *email_address', type: text}
  check: {function: has_valid_string_case, arguments: {column: email, case: lower}}
- id: phone-plausible
  group: Contact details
  title: Phone number has 7 to 15 digits
  slots:
    phone: {pattern: '*phone, *phone_number, mobile, fax'}
  check: {function: regex_match, arguments: {column: phone, regex: '^\+?[ (]*(\d[ ().-]*){7,15}$'}}
- id: phone-e164
  group: Contact details
  title: Phone number is international (E.164)
  slots:
    phone: {pattern: '*phone, *phone_number, mobile', type: text}
  check: {function: regex_match, arguments: {column: phone, regex: '^\+[1-9]\d{6,14}$'}}
- id: url-valid
  group: Contact details
  title: Web address is well formed
  slots:
    url: {pattern: '*url, website, homepage', type: text}
  check: {function: regex_match, arguments: {column: url, regex: '^https?://[^\s/]+\.[^\s/]+\S*$'}}
- id: name-present
  group: Contact details
  title: Name is not blank
  slots:
    name: {pattern: 'name, *_name', type: text}
  check: {function: is_not_null_and_not_empty, arguments: {column: name, trim_strings: true}}
- id: name-trimmed
  group: Contact details
  title: Name has no spaces around it
  slots:
    name: {pattern: 'name, *_name', type: text}
  check: {function: regex_match, arguments: {column: name, regex: '^\s|\s$', negate: true}}
- id: country-code
  group: Addresses
  title: Country is a two-letter ISO code
  slots:
    country: {pattern: '*country, *country_code', type: text}
  check: {function: is_valid_country_code, arguments: {column: country}}
- id: subdivision-code
  group: Addresses
  title: State or province is an ISO code
  slots:
    subdivision: {pattern: '*subdivision*, iso_region', type: text}
  check: {function: is_valid_subdivision_code, arguments: {column: subdivision}}
- id: zip-us
  group: Addresses
  title: US ZIP code is well formed
  slots:
    zip: {pattern: '*zip, *zip_code, *zipcode'}
  check: {function: regex_match, arguments: {column: zip, regex: '^\d{5}(-\d{4})?$'}}
- id: postcode-uk
  group: Addresses
  title: UK postcode is well formed
  slots:
    postcode: {pattern: '*postcode, *post_code', type: text}
  check: {function: regex_match, arguments: {column: postcode, regex: '^[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}$'}}
- id: latitude
  group: Addresses
  title: Latitude is on the globe
  slots:
    latitude: {pattern: 'lat, *_lat, *latitude'}
  check: {function: is_latitude, arguments: {column: latitude}}
- id: longitude
  group: Addresses
  title: Longitude is on the globe
  slots:
    longitude: {pattern: 'lon, lng, *_lon, *_lng, *longitude'}
  check: {function: is_longitude, arguments: {column: longitude}}
- id: amount-not-negative
  group: Money
  title: Amount is not negative
  slots:
    amount: {pattern: '*amount, *total, *cost, *fee', type: number}
  check: {function: is_not_less_than, arguments: {column: amount, limit: 0}}
- id: price-positive
  group: Money
  title: Price is more than zero
  slots:
    price: {pattern: '*price', type: number}
  check: {function: sql_expression, arguments: {expression: "price > 0"}}
- id: amount-cents
  group: Money
  title: Amount has at most two decimals
  slots:
    amount: {pattern: '*amount, *total, *price', type: number}
  check: {function: sql_expression, arguments: {expression: "round(amount, 2) = amount"}}
- id: percentage
  group: Money
  title: Percentage is from 0 to 100
  slots:
    percentage: {pattern: '*percent, *percentage, *_pct', type: number}
  check: {function: is_in_range, arguments: {column: percentage, min_limit: 0, max_limit: 100}}
- id: currency-code
  group: Money
  title: Currency is an ISO code
  slots:
    currency: {pattern: '*currency, *currency_code', type: text}
  check: {function: is_valid_currency_code, arguments: {column: currency}}
- id: amount-has-currency
  group: Money
  title: An amount has a currency
  slots:
    amount: {pattern: '*amount, *total, *price', type: number}
    currency: {pattern: '*currency, *currency_code', type: text}
  check: {function: sql_expression, arguments: {expression: "amount IS NULL OR currency IS NOT NULL"}}
- id: net-within-gross
  group: Money
  title: Net is at most gross
  slots:
    net: {pattern: 'net, net_*, *_net', type: number}
    gross: {pattern: 'gross, gross_*, *_gross', type: number}
  check: {function: is_not_greater_than, arguments: {column: net, limit: gross}}
- id: not-in-future
  group: Dates
  title: Event is not in the future
  slots:
    happened_at: {pattern: 'created*, updated*, modified*, order_date, ordered_*, signup*', type: time}
  check: {function: is_not_in_future, arguments: {column: happened_at}}
- id: no-placeholder-date
  group: Dates
  title: Date is not a placeholder
  slots:
    day: {pattern: '*', type: time}
  check: {function: sql_expression, arguments: {expression: "to_date(day) NOT IN (DATE '0001-01-01', DATE '1900-01-01', DATE '1970-01-01')"}}
- id: birth-date
  group: Dates
  title: Date of birth is plausible
  slots:
    birth_date: {pattern: 'dob, *birth*', type: time}
  check: {function: is_in_range, arguments: {column: birth_date, min_limit: '1900-01-01', max_limit: current_date()}}
- id: start-before-end
  group: Dates
  title: A period does not end before it starts
  slots:
    starts: {pattern: 'start, start_*, *_start, *_start_*, valid_from', type: time}
    ends: {pattern: 'end, end_*, *_end, *_end_*, valid_to', type: time}
  check: {function: is_not_less_than, arguments: {column: ends, limit: starts}}
- id: created-before-updated
  group: Dates
  title: Updated is not before created
  slots:
    created: {pattern: 'created*', type: time}
    updated: {pattern: 'updated*, modified*', type: time}
  check: {function: is_not_less_than, arguments: {column: updated, limit: created}}
- id: language-code
  group: Codes
  title: Language is an ISO code
  slots:
    language: {pattern: 'lang, *language, *language_code', type: text}
  check: {function: is_valid_language_code, arguments: {column: language}}
- id: code-upper-case
  group: Codes
  title: Code is in capitals
  slots:
    code: {pattern: 'code, *_code, sku', type: text}
  check: {function: has_valid_string_case, arguments: {column: code, case: upper}}
- id: iban
  group: Codes
  title: IBAN is well formed
  slots:
    iban: {pattern: '*iban', type: text}
  check: {function: regex_match, arguments: {column: iban, regex: '^[A-Z]{2}\d{2}( ?[A-Z\d]){11,30}$'}}
- id: ipv4
  group: Codes
  title: IP address is IPv4
  slots:
    ip: {pattern: 'ip, *_ip, *ip_address', type: text}
  check: {function: is_valid_ipv4_address, arguments: {column: ip}}
- id: json
  group: Codes
  title: Text is valid JSON
  slots:
    document: {pattern: '*json, payload', type: text}
  check: {function: is_valid_json, arguments: {column: document}}
