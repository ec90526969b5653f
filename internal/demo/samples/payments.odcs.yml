apiVersion: v3.1.0
kind: DataContract
id: payments
name: Payments
version: 1.0.0
status: active
description:
  purpose: One row for each payment that the shop has received.
team: {name: finance-data}
customProperties:
  - {property: consumers, value: [accounting, revenue-dashboard]}
schema:
  - name: payments
    physicalName: finance.payments
    properties:
      - {name: payment_id, primaryKey: true}
      - name: order_id
        logicalType: integer
        required: true
        relationships: [{to: sales.orders.order_id}]
      - {name: method, logicalType: string, required: true}
      - name: amount
        logicalType: number
        description: In the order's currency.
        logicalTypeOptions: {exclusiveMinimum: 0, multipleOf: 0.01}
      - name: paid_at
        logicalType: timestamp
        quality:
          - {metric: nullValues, mustBeLessThan: 1, unit: percent}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 1000}
      - {id: usual_payment, type: sql, query: "SELECT median(amount) FROM {object}", mustBeBetween: [10, 500]}
slaProperties:
  - {property: freshness, value: 3, unit: d, element: payments.paid_at}
  - {property: availability, value: 99.9%}
