# Postgres has no structs.
apiVersion: v3.1.0
kind: DataContract
id: nested
version: 1.0.0
status: active
schema:
  - name: items
    properties:
      - name: address
        logicalType: object
        logicalTypeOptions: {required: [city], minProperties: 2}
        properties:
          - {name: city, logicalType: string}
          - {name: zip, logicalType: string, logicalTypeOptions: {pattern: "^[0-9]+$"}}
      - name: lines
        logicalType: array
        items:
          logicalType: object
          properties:
            - {name: sku, logicalType: string, required: true}
            - {name: quantity, logicalType: integer, unique: true, logicalTypeOptions: {minimum: 1}}
      - {name: retyped, physicalType: int}
