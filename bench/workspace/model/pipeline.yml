data_flow_id: SCHEMA_TABLE
data_flow_group: SCHEMA
data_flow_type: nodespec
nodes:
  - name: v_source
    node_type: source
    source_type: delta
    config: {mode: stream, database: SCHEMA, table: OTHER}
  - name: target
    node_type: target
    config:
      table: TABLE
      data_quality: {expectations_path: expectations.yaml}
      input_flows: [{view: v_source, flow: f_load}]
