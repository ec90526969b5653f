package dqx

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"dqstudio/rules"
)

// ParseDocuments reads each document of a YAML file that DQX itself never reads, such as a contract.
// What only YAML 1.1 takes for a boolean or a number (NO, 00501, 12:30) stays text, and so does a version.
func ParseDocuments(data []byte) ([]rules.Value, error) {
	if err := checkSize(data); err != nil {
		return nil, err
	}
	decoder, reader := yaml.NewDecoder(bytes.NewReader(data)), yamlReader{budget: rules.MaxValues}
	var documents []rules.Value
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(data, err)
		}
		keepProse(&node, false)
		keepAsText(&node, "")
		document, err := reader.value(node.Content[0], 0)
		if err != nil {
			return nil, err
		} else if document.IsSet() {
			documents = append(documents, document)
		}
	}
}

// keepAsText quotes the doubtful scalars at and below the value of a key.
func keepAsText(node *yaml.Node, key string) {
	if node.Kind == yaml.ScalarNode && node.Style == 0 && node.Tag != "!!merge" {
		value, err := resolvePlain(node.Value)
		isWord := value.Kind == rules.BoolValue && !strings.EqualFold(node.Value, value.Text)
		isCode := value.Kind == rules.IntValue && len(node.Value) > 1 && strings.Trim(node.Value, "0123456789") == "" && node.Value[0] == '0'
		if err != nil || isWord || isCode || key == "version" && value.Kind == rules.FloatValue {
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	for i, child := range node.Content {
		key = ""
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			key = node.Content[i-1].Value
		}
		keepAsText(child, key)
	}
}

// DocumentYAML writes any value as a YAML document.
func DocumentYAML(v rules.Value) string { return encode(yamlNode(v)) }
