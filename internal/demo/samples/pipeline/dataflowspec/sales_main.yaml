data_flow_id: sales_mart
data_flow_group: shop
data_flow_type: nodespec
nodes:
  - name: v_order_files
    node_type: source
    source_type: cloud_files
    config:
      mode: stream
      path: "{landing}/orders/"
      reader_options: {cloudFiles.format: csv, header: "true"}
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
        - {view: v_order_files, flow: f_orders}
  - name: v_customers
    node_type: source
    source_type: delta
    config: {mode: batch, database: sales, table: customers}
  - name: v_payments
    node_type: source
    source_type: delta
    config: {mode: batch, database: finance, table: payments}
  - name: v_revenue
    node_type: transformation
    transformation_type: sql
    config: {sql_path: revenue.sql}
  - name: revenue_by_segment
    node_type: target
    config:
      table: revenue_by_segment
      table_type: mv
      input_flows: [v_revenue]
