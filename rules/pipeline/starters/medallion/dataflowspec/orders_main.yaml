data_flow_id: orders
data_flow_group: sales
data_flow_type: nodespec
nodes:
  - name: v_raw_orders
    node_type: source
    source_type: delta
    config:
      mode: stream
      database: bronze
      table: raw_orders
      cdf_enabled: false
  - name: v_tidy_orders
    node_type: transformation
    transformation_type: sql
    config:
      sql_path: tidy_orders.sql
  - name: orders
    node_type: target
    config:
      table: orders
      data_quality:
        expectations_path: orders_expectations.yaml
        quarantine:
          mode: table
          target: {table: orders_quarantine}
      input_flows:
        - {view: v_tidy_orders, flow: f_orders}
  - name: v_by_status
    node_type: transformation
    transformation_type: sql
    config:
      sql_statement: SELECT status, count(*) AS orders FROM live.orders GROUP BY status
  - name: orders_by_status
    node_type: target
    config:
      table: orders_by_status
      table_type: mv
      input_flows: [v_by_status]
