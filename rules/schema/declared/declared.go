// Package declared is a schema as the studio keeps it: placed on one of its tables, edited in a form,
// compared field by field, and listed in the dictionary.
package declared

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
)

// LabelPersonal marks a version that has personal columns.
const LabelPersonal = "pii"

// Place is the studio's name for a declared table.
func Place(t schema.Table) (rules.TableName, error) {
	switch parts := rules.SplitName(t.Schema); len(parts) {
	case 1:
		return rules.TableName{Catalog: rules.DefaultCatalog, Schema: parts[0], Table: t.FullName()}, nil
	case 2:
		return rules.TableName{Catalog: parts[0], Schema: parts[1], Table: t.FullName()}, nil
	}
	return rules.TableName{}, rules.InvalidField("schema", "Say where the table is, as catalog.schema.")
}

// Parse reads one table's YAML, which has to say where the table is.
func Parse(text string) (schema.Table, rules.Problems) {
	t, problems := schema.ParseYAML(text)
	if _, err := Place(t); len(problems.Blocking()) == 0 {
		problems = append(problems, rules.ProblemsOf(err)...)
	}
	return t, problems
}

// Content is a valid table, and the text that declares it, as a version.
func Content(t schema.Table, text string) (rules.Content, error) {
	name, err := Place(t)
	words := []string{name.String(), t.Comment}
	for _, c := range t.Columns {
		words = append(words, columnWords(c))
	}
	content := rules.Content{Table: name, Body: text, Facets: rules.Facets{Title: t.FullName(), Words: strings.Join(words, " "), Tables: rules.NamedTables{name}}}
	if slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return c.PII != "" }) {
		content.Labels = []rules.Label{{Key: LabelPersonal}}
	}
	if strings.ContainsRune(content.Words, 0) { // Postgres cannot keep one.
		return content, rules.Errorf(rules.ErrInvalid, "A name or a description of %s holds the character NUL. Remove it.", t.Name)
	}
	return content, err
}

func columnWords(c schema.Column) string {
	return strings.Join([]string{c.Name, c.Type.String(), c.PII, c.Comment}, " ")
}

// Fields has a field for each part of a declaration, so that any of them can be commented on.
func Fields(t schema.Table) (fields []rules.FieldChange) {
	add := func(key, label, text string) {
		if text != "" {
			fields = append(fields, rules.FieldChange{Key: key, Label: label, After: text})
		}
	}
	add("comment", "Description", t.Comment)
	for _, c := range t.Columns {
		key := "column." + strings.ToLower(c.Name)
		add(key, c.Name, joined(c.Type.String(), flag(c.Partition, "partition"), labelled("PII", c.PII), labelled("value", c.Value),
			labelled("default", c.Default), labelled("encode", c.Encode), labelled("JSON path", c.JSONPath), flag(c.Hidden, "hidden")))
		add(key+".comment", "About "+c.Name, c.Comment)
	}
	return append(fields, Terms(t)...)
}

// Terms says in words how a table is stored, and how its personal data is handled and kept.
func Terms(t schema.Table) (terms []rules.FieldChange) {
	add := func(key, label, text string) {
		terms = append(terms, rules.FieldChange{Key: key, Label: label, After: text})
	}
	for _, p := range t.Properties {
		text := p.Value + strings.Join(p.Columns, ", ")
		if p.Kind == schema.Bucket {
			text = strconv.Itoa(p.Count) + ", by " + text
		}
		add("properties."+string(p.Kind), propertyLabels[p.Kind], text)
	}
	for _, class := range t.Classes {
		add("pii."+class.Name, "PII class "+class.Name, Handling(class))
	}
	if t.Retention != nil {
		add("retention", "Retention", policyWords(*t.Retention))
	}
	if t.Anonymisation != nil {
		add("anonymisation", "Anonymisation", policyWords(*t.Anonymisation))
	}
	if t.ManualAnonymisation {
		add("manual_anonymisation", "Anonymised by hand", "Yes")
	}
	return terms
}

var propertyLabels = map[schema.PropertyKind]string{
	schema.Format: "Format", schema.Bucket: "Buckets", schema.Sortkey: "Sort key",
	schema.DistributionKey: "Distribution key", schema.DistributionStyle: "Distribution style",
}

// Handling says what becomes of a class's values.
func Handling(class schema.PIIClass) string {
	if class.Unknown {
		return "Its handling is in a file that was not supplied"
	}
	return joined("Masked", labelled("dropped on", string(class.DropOn)),
		labelled("on insert", class.TransformOnInsert), labelled("on delete", class.TransformOnDelete))
}

func policyWords(policy schema.Policy) string {
	return joined(flag(policy.Days > 0, "After "+strconv.Itoa(policy.Days)+" days"), assignmentsText(policy.Partition, ", "))
}

func assignmentsText(assignments []schema.Assignment, separator string) string {
	var texts []string
	for _, a := range assignments {
		texts = append(texts, a.Name+" = "+a.Value)
	}
	return strings.Join(texts, separator)
}

func flag(is bool, text string) string {
	if is {
		return text
	}
	return ""
}

func labelled(label, value string) string { return flag(value != "", label+" "+value) }

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
