package pipeline

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// spelling turns a nodespec's words into a flow spec's, or back.
type spelling map[string]string

var toFlow, toNodespec = spellings(`schema_path table_properties partition_columns cluster_by_columns cluster_by_auto spark_conf
	row_filter config_flags cdf_enabled table_path reader_options sql_path sql_statement function_path python_module python_transform
	select_exp where_clause refresh_policy cdf_change_type_override snapshot_type source_type version_type version_column
	starting_version datetime_format deduplicate_mode recursive_file_lookup catalog_type auto_starting_versions_enabled table_name
	starting_version_from_dlt_setup join_mode join_type except_columns target_format
	cloud_files batch_files delta_join disable_operational_metadata`)

func spellings(words string) (camel, snake spelling) {
	camel, snake = spelling{}, spelling{}
	for word := range strings.FieldsSeq(words) {
		parts := strings.Split(strings.Replace(word, "_dlt_", "_DLT_", 1), "_")
		for i := 1; i < len(parts); i++ {
			parts[i] = strings.ToUpper(parts[i][:1]) + parts[i][1:]
		}
		camel[word], snake[strings.Join(parts, "")] = strings.Join(parts, ""), word
	}
	return camel, snake
}

func (s spelling) word(written string) string {
	if other, ok := s[written]; ok {
		return other
	}
	return written
}

// usersOwn are the maps whose keys are a user's or Spark's, and so never renamed.
var usersOwn = []string{"tokens", "reader_options", "spark_conf", "table_properties", "sink_options", "tags", "features"}

// keys renames a value's keys at every depth but inside usersOwn.
func (s spelling) keys(v rules.Value) rules.Value {
	switch v.Kind {
	case rules.ListValue:
		v.Items = lists.Map(v.Items, s.keys)
	case rules.MapValue:
		v.Fields = lists.Map(v.Fields, func(field rules.Field) rules.Field {
			switch name := toNodespec.word(field.Key); {
			case name == "config_flags" && field.Value.Kind == rules.ListValue:
				field.Value.Items = lists.Map(field.Value.Items, func(item rules.Value) rules.Value { item.Text = s.word(item.Text); return item })
			case !slices.Contains(usersOwn, name):
				field.Value = s.keys(field.Value)
			}
			field.Key = s.word(field.Key)
			return field
		})
	}
	return v
}

// renamed gives one key of a map another name, in its place. It leaves a map that has both alone.
func renamed(v rules.Value, from, to string) rules.Value {
	if has(v, from) && !has(v, to) {
		v.Fields = lists.Map(v.Fields, func(field rules.Field) rules.Field {
			if field.Key == from {
				field.Key = to
			}
			return field
		})
	}
	return v
}

func without(v rules.Value, names ...string) rules.Value {
	fields := slices.DeleteFunc(slices.Clone(v.Fields), func(field rules.Field) bool { return slices.Contains(names, field.Key) })
	return rules.Value{Kind: rules.MapValue, Fields: fields, Line: v.Line}
}

// object builds a map from pairs, and leaves out those whose value is absent.
func object(pairs ...rules.Field) rules.Value {
	return rules.Map(slices.DeleteFunc(pairs, func(pair rules.Field) bool { return pair.Value.Kind == rules.Absent })...)
}

func pair(name string, v rules.Value) rules.Field { return rules.Field{Key: name, Value: v} }

func textPair(name, text string) rules.Field { return pair(name, rules.Text(text)) }

// merged is a map with another's keys set.
func merged(v, other rules.Value) rules.Value {
	for _, field := range other.Fields {
		v = v.With(field.Key, field.Value)
	}
	return v
}

// unlessEmpty makes an empty text, list or map absent.
func unlessEmpty(v rules.Value) rules.Value {
	if v.Text == "" && len(v.Items)+len(v.Fields) == 0 {
		return rules.Value{}
	}
	return v
}

// orElse is a value if it is set, and otherwise its default.
func orElse(v, otherwise rules.Value) rules.Value {
	if v.IsSet() {
		return v
	}
	return otherwise
}
