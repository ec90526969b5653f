# Every clause holds in the good table of contract_test.go, and one cell of the bad table breaks it.
apiVersion: v3.1.0
kind: DataContract
id: every_clause
version: 1.0.0
status: active
schema:
  - name: things
    physicalName: items
    properties:
      - {name: retyped, logicalType: integer}
      - name: logical name
        physicalName: present
        logicalType: string
        required: true
        quality:
          - {metric: nullValues, mustBeLessThan: 25, unit: percent}
          - {metric: nullValues, mustNotBeBetween: [1, 3]}
      - name: code
        logicalType: string
        unique: true
        quality:
          - {metric: duplicateValues, mustNotBe: 1}
          - {metric: duplicateValues, mustBeLessOrEqualTo: 10, unit: "%"}
      - name: sparse
        quality: [{rule: duplicateCount, mustBe: 0}]
      - name: status
        logicalType: string
        logicalTypeOptions: {enum: [open, NO, "it's"], pattern: "^[Nio]", minLength: 2, maxLength: 4}
        quality:
          - {metric: invalidValues, arguments: {validValues: [open, NO, "it's"], pattern: "."}, mustBeBetween: [0, 0]}
          - {metric: missingValues, arguments: {missingValues: [null, unknown]}, mustBeLessThan: 2}
      - name: low
        logicalType: integer
        logicalTypeOptions: {minimum: 0, multipleOf: 2, format: u8}
        quality:
          - {type: sql, query: "SELECT MIN({property}) FROM ${object}", mustBeGreaterOrEqualTo: 0}
          - {type: sql, query: "SELECT MIN(low) >= 0 FROM things", mustBe: true}
          - {type: custom, engine: dqx, implementation: {check: {function: is_not_less_than, arguments: {limit: 0}}}}
      - {name: high, logicalType: number, logicalTypeOptions: {exclusiveMaximum: 9.75, multipleOf: 0.1}}
      - {name: digit, logicalType: integer, logicalTypeOptions: {maximum: 3, exclusiveMaximum: true}}
      - {name: date, logicalType: date, logicalTypeOptions: {minimum: "2024-01-01", maximum: "2999-01-01"}}
      - {name: written, logicalType: date, physicalType: text, logicalTypeOptions: {format: dd/MM/yyyy, minimum: 01/02/2023, maximum: 01/02/2024}}
      - {name: mail, logicalType: string, logicalTypeOptions: {format: email}}
      - {name: link, logicalType: string, logicalTypeOptions: {format: uri}}
      - {name: parent, logicalType: integer, relationships: [{to: parents.id}]}
      - name: tags
        logicalType: array
        logicalTypeOptions: {minItems: 1, maxItems: 2, uniqueItems: true}
        items: {logicalType: string, required: true, logicalTypeOptions: {maxLength: 1}}
      - {name: seen, logicalType: timestamp}
    relationships:
      - {from: [things.parent, things.digit], to: [parents.id, parents.digit]}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 3}
      - {metric: duplicateValues, arguments: {properties: [code, sparse]}, mustBe: 0}
slaDefaultElement: things.seen
slaProperties:
  - {property: latency, value: 1.5, unit: h}
  - {property: retention, value: P1Y6M}
