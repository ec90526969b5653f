package rules

// KindSchema is a table's declared schema; its body is the declaration as YAML.
const KindSchema Kind = "schema"
