package dqx

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"dqstudio/rules"
)

// YAML writes a checks file that reads the same under YAML 1.1 and 1.2.
func YAML(list []rules.Rule) []byte {
	if len(list) == 0 {
		return []byte("[]\n")
	}
	// One rule at a time, because the encoder keeps every event of a document in memory.
	var file []byte
	for _, rule := range list {
		file = append(file, encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{yamlNode(rule.Value)}})...)
	}
	return file
}

// RuleYAML writes one rule alone, as ParseRule reads it.
func RuleYAML(rule rules.Rule) string { return encode(yamlNode(rule.Value)) }

// FlowYAML writes a value on one line, as ParseValue reads it.
func FlowYAML(v rules.Value) string {
	node := yamlNode(v)
	if !v.IsScalar() {
		node.Style = yaml.FlowStyle
	}
	return strings.TrimSuffix(encode(node), "\n")
}

// JSON writes a checks file as indented JSON.
func JSON(list []rules.Rule) []byte {
	items := make([]rules.Value, len(list))
	for i, rule := range list {
		items[i] = rule.Value
	}
	var file bytes.Buffer
	_ = json.Indent(&file, []byte(rules.List(items...).String()), "", "  ") // a Value is always valid JSON
	return append(file.Bytes(), '\n')
}

func encode(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // yamlNode makes only nodes that encode
	_ = encoder.Close()
	return text.String()
}

// shortList is the most items that a list of scalars holds on one line.
const shortList = 8

func yamlNode(v rules.Value) *yaml.Node {
	switch v.Kind {
	case rules.MapValue:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, field := range v.Fields {
			key := textNode(field.Key)
			if field.BareKey {
				key.Tag, key.Style = "", 0
			}
			node.Content = append(node.Content, key, yamlNode(field.Value))
		}
		return node
	case rules.ListValue:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Items {
			node.Content = append(node.Content, yamlNode(item))
		}
		if len(v.Items) == 1 && strings.Contains(v.Items[0].Text, "; ") {
			node.Content[0].Style = yaml.DoubleQuotedStyle // or hasSemicolons would refuse it
		}
		// The encoder quotes a timestamp inside brackets, which would make it text.
		needsLine := func(item rules.Value) bool { return !item.IsScalar() || item.Kind == rules.TimeValue }
		if len(v.Items) <= shortList && !slices.ContainsFunc(v.Items, needsLine) {
			node.Style = yaml.FlowStyle
		}
		return node
	case rules.TextValue:
		return textNode(v.Text)
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: plainText(v)}
	}
}

// safeBlock matches the multi-line text that the encoder writes correctly as a "|" block.
var safeBlock = regexp.MustCompile(`^[!-~][ -~\n]*[!-~]\n?$`)

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	plain, err := resolvePlain(text)
	switch {
	case strings.Contains(text, "\n") && safeBlock.MatchString(text):
		node.Style = yaml.LiteralStyle
	case err != nil, plain.Kind != rules.TextValue, text == "=", text == "<<", slipIn(text) != "",
		strings.HasPrefix(text, "'"), strings.ContainsAny(text, "\n\r\u0085\u2028\u2029"):
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
