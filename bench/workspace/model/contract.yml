apiVersion: v3.1.0
kind: DataContract
id: SCHEMA-TABLE
name: SCHEMA TABLE
version: 1.0.0
status: active
team: {name: SCHEMA-team}
schema:
  - name: TABLE
    physicalName: SCHEMA.TABLE
    properties:
      - {name: id, primaryKey: true}
      - {name: status, logicalType: string, required: true}
      - {name: amount, logicalType: integer, logicalTypeOptions: {minimum: 0}}
      - {name: email, logicalType: string, classification: pii}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 10}
