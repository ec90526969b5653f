version: 1
name: DQ Studio
description: Write data-quality rules without code, try them on real data, review them, and export them to DQX pipelines.
resource_specs:
  - name: sql-warehouse
    description: Checks your tables, as the signed-in user, and holds the studio's own.
    sql_warehouse_spec: {permission: CAN_USE}
  - name: export-volume
    description: Holds exported checks files. The studio keeps its own tables in the schema dq_studio of this volume's catalog.
    uc_securable_spec: {securable_type: VOLUME, permission: READ_VOLUME}
user_api_scopes: [sql, "catalog.catalogs:read", "catalog.schemas:read", "catalog.tables:read", files.files, postgres]
