table: customers
schema: local.sales
comment: Everyone who has an account with the shop.
columns:
  - {name: customer_id, type: bigint, comment: Given out at signup.}
  - {name: email, type: varchar, comment: Where receipts are sent., pii: EMAIL}
  - {name: country, type: varchar(2), comment: The ISO code of the billing address.}
  - {name: segment, type: varchar, comment: Consumer or business.}
  - {name: signup_date, type: date, partition: true, comment: The day on which the account was made.}
  - {name: marketing_opt_in, type: boolean, comment: Whether offers may be sent.}
pii:
  EMAIL: {drop_on: delete}
retention: {days: 1825}
