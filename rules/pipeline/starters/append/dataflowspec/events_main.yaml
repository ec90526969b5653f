data_flow_id: events
data_flow_group: landing
data_flow_type: nodespec
nodes:
  - name: v_event_files
    node_type: source
    source_type: cloud_files
    config:
      mode: stream
      path: "{landing}/events/"
      reader_options:
        cloudFiles.format: json
  - name: events
    node_type: target
    config:
      table: events
      data_quality:
        expectations_path: events_expectations.yaml
      input_flows:
        - {view: v_event_files, flow: f_events}
