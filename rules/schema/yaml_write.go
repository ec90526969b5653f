package schema

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// YAML writes a table as ParseYAML reads it.
func YAML(t Table) string {
	return dqx.DocumentYAML(mapOfSet(
		rules.Field{Key: "table", Value: rules.Text(t.Name)}, text("prefix", t.Prefix), text("schema", t.Schema), text("comment", t.Comment),
		rules.Field{Key: "columns", Value: rules.List(lists.Map(t.Columns, Column.value)...)},
		section("properties", lists.Map(t.Properties, Property.field)), section("pii", lists.Map(t.Classes, PIIClass.field)),
		t.Retention.field("retention"), t.Anonymisation.field("anonymisation"), flag("manual_anonymisation", t.ManualAnonymisation),
	))
}

func (c Column) value() rules.Value {
	return mapOfSet(text("name", c.Name), text("type", c.Type.String()), flag("partition", c.Partition), text("comment", c.Comment), text("pii", c.PII),
		text("value", c.Value), text("default", c.Default), text("encode", c.Encode), text("jsonpath", c.JSONPath), flag("hidden", c.Hidden))
}

func (c PIIClass) field() rules.Field {
	return rules.Field{Key: c.Name, Value: mapOfSet(text("drop_on", string(c.DropOn)), text("transform_on_insert", c.TransformOnInsert),
		text("transform_on_delete", c.TransformOnDelete), flag("unknown", c.Unknown))}
}

func (p Property) field() rules.Field {
	value := rules.Texts(p.Columns...)
	switch {
	case p.Kind == Bucket:
		value = mapOfSet(rules.Field{Key: "by", Value: value}, number("count", p.Count))
	case p.Kind == DistributionKey && len(p.Columns) == 1:
		value = value.Items[0]
	case p.Kind == Format || p.Kind == DistributionStyle:
		value = rules.Text(p.Value)
	}
	return rules.Field{Key: string(p.Kind), Value: value}
}

func (p *Policy) field(key string) rules.Field {
	if p == nil {
		return rules.Field{}
	}
	values := lists.Map(p.Partition, func(a Assignment) rules.Field { return rules.Field{Key: a.Name, Value: rules.Text(a.Value)} })
	return rules.Field{Key: key, Value: mapOfSet(number("days", p.Days), section("partition", values))}
}

// mapOfSet leaves out the fields to which the functions below gave no value.
func mapOfSet(fields ...rules.Field) rules.Value {
	return rules.Map(slices.DeleteFunc(fields, func(f rules.Field) bool { return !f.Value.IsSet() })...)
}

func text(key, s string) rules.Field       { return fieldIf(s != "", key, rules.Text(s)) }
func flag(key string, on bool) rules.Field { return fieldIf(on, key, rules.Bool(on)) }
func number(key string, n int) rules.Field { return fieldIf(n != 0, key, rules.Int(int64(n))) }

func section(key string, fields []rules.Field) rules.Field {
	return fieldIf(len(fields) > 0, key, rules.Map(fields...))
}

func fieldIf(wanted bool, key string, value rules.Value) rules.Field {
	if !wanted {
		return rules.Field{}
	}
	return rules.Field{Key: key, Value: value}
}
