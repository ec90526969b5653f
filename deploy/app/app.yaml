# For an app that is installed without the bundle. The studio's tables go in a schema of their own, in the volume's catalog.
command: [sh, start.sh]
env:
  - {name: DATABRICKS_WAREHOUSE_ID, valueFrom: sql-warehouse}
  - {name: DQX_EXPORT_VOLUME, valueFrom: export-volume}
