# For an app that is installed without the bundle. The studio's tables go in the volume's schema.
command: [sh, start.sh]
env:
  - {name: DATABRICKS_WAREHOUSE_ID, valueFrom: sql-warehouse}
  - {name: DQX_EXPORT_VOLUME, valueFrom: export-volume}
