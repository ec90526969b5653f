# DQ Studio as a Databricks App. Run `make app` first; docs/deployment/databricks.md has the rest.
bundle:
  name: dqstudio
  databricks_cli_version: ">= 1.4.0"

sync:
  paths: [dist/app]
  include: [dist/app/**] # it is ignored by git
  exclude: [dist/app/app.yaml, dist/app/manifest.yaml] # for the Marketplace; here, config below says how to start

variables:
  app_name:
    default: dq-studio
  catalog:
    description: A catalog that exists, in which the studio's schema is made.
    default: dqx
  schema:
    default: dq_studio
  admin_group:
    description: The workspace group whose members are always admins.
    default: admins
  export_writers:
    description: The account group or user who may write to the export volume.
    default: ${workspace.current_user.userName}
  export_readers:
    description: The account group or service principal that pipelines read the volume as.
    default: account users
  lakebase_project:
    default: dq-studio
  lakebase_endpoint:
    description: Set by the target. "-" keeps the state in Delta.
    default: "-"
  model_endpoint:
    description: A serving endpoint, for the targets that end in -model.
    default: "-"

# A key may be used once, whatever the resource's type.
resources:
  apps:
    studio:
      name: ${var.app_name}
      description: Write, try, review and export data-quality rules.
      source_code_path: dist/app
      user_api_scopes: [sql, "catalog.catalogs:read", "catalog.schemas:read", "catalog.tables:read", files.files, postgres]
      config:
        command: [sh, start.sh]
        env:
          - {name: DATABRICKS_WAREHOUSE_ID, value_from: sql-warehouse}
          - {name: DQX_CATALOG, value: "${var.catalog}"}
          - {name: DQX_SCHEMA, value: "${var.schema}"}
          - {name: DQX_EXPORT_VOLUME, value: "/Volumes/${var.catalog}/${var.schema}/exports"}
          - {name: DQX_ADMIN_GROUP, value: "${var.admin_group}"}
          - {name: DQX_LAKEBASE_ENDPOINT, value: "${var.lakebase_endpoint}"}
          - {name: DQX_LAKEBASE_SCHEMA, value: "${var.schema}"}
          - {name: DQX_LLM_ENDPOINT, value: "${var.model_endpoint}"}
      resources:
        - name: sql-warehouse
          sql_warehouse: {id: "${resources.sql_warehouses.warehouse.id}", permission: CAN_USE}
      permissions:
        - {level: CAN_USE, group_name: users}

  sql_warehouses:
    warehouse:
      name: ${var.app_name}
      cluster_size: 2X-Small
      warehouse_type: PRO
      enable_serverless_compute: true
      auto_stop_mins: 10
      max_num_clusters: 1
      permissions:
        - {level: CAN_USE, group_name: users}
        - {level: CAN_USE, service_principal_name: "${resources.apps.studio.service_principal_client_id}"}

  schemas:
    own_tables:
      catalog_name: ${var.catalog}
      name: ${var.schema}
      comment: DQ Studio's own tables. They hold failing rows, so grant SELECT to the app alone.
      grants:
        - principal: ${resources.apps.studio.service_principal_client_id}
          privileges: [USE_SCHEMA, CREATE_TABLE, SELECT, MODIFY]
        - principal: account users
          privileges: [USE_SCHEMA]
      lifecycle: {prevent_destroy: true}

  volumes:
    exports:
      catalog_name: ${var.catalog}
      schema_name: ${resources.schemas.own_tables.name}
      name: exports
      volume_type: MANAGED
      comment: Checks files for DQX pipelines.
      grants:
        - principal: ${var.export_writers}
          privileges: [READ_VOLUME, WRITE_VOLUME]
        - principal: ${var.export_readers}
          privileges: [READ_VOLUME]
      lifecycle: {prevent_destroy: true}

# Two targets that differ only in the model share a root, so that one can replace the other.
targets:
  lakebase:
    default: true
    workspace: &lakebase-root
      root_path: /Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/lakebase
    variables: &lakebase-variables
      lakebase_endpoint: projects/${var.lakebase_project}/branches/production/endpoints/primary
    resources:
      postgres_projects: &project
        state:
          project_id: ${var.lakebase_project}
          pg_version: 16
          default_branch: projects/${var.lakebase_project}/branches/production
          default_endpoint_settings: {autoscaling_limit_min_cu: 0.5, autoscaling_limit_max_cu: 1, suspend_timeout_duration: 300s}
          lifecycle: {prevent_destroy: true}
      postgres_roles: &role
        app_role:
          parent: ${resources.postgres_projects.state.id}/branches/production
          role_id: sp-${resources.apps.studio.service_principal_client_id}
          postgres_role: ${resources.apps.studio.service_principal_client_id}
          identity_type: SERVICE_PRINCIPAL
          auth_method: LAKEBASE_OAUTH_V1
          membership_roles: [DATABRICKS_SUPERUSER] # of this project alone, so that it can make its schema

  lakebase-model:
    workspace: *lakebase-root
    variables: *lakebase-variables
    resources:
      postgres_projects: *project
      postgres_roles: *role
      apps: &with-model
        studio:
          resources:
            - name: model
              serving_endpoint: {name: "${var.model_endpoint}", permission: CAN_QUERY}

  delta:
    workspace: &delta-root
      root_path: /Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/delta

  delta-model:
    workspace: *delta-root
    resources:
      apps: *with-model
