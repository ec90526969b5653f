data_flow_id: customers_history
data_flow_group: customers
data_flow_type: nodespec
nodes:
  - name: v_customer_changes
    node_type: source
    source_type: delta
    config:
      mode: stream
      database: bronze
      table: customer_changes
      cdf_enabled: true
  - name: customers_history
    node_type: target
    config:
      table: customers_history
      cdc_settings:
        keys: [customer_id]
        sequence_by: changed_at
        scd_type: "2"
      input_flows:
        - {view: v_customer_changes, flow: f_customers_history}
