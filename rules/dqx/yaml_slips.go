package dqx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const hardSpaceAdvice = "this line has a non-breaking space where YAML needs an ordinary one"

// slip is what pasting from a chat, a page or a word processor leaves behind.
type slip struct {
	pattern *regexp.Regexp
	advice  string
}

// syntaxSlips make the parser fail, with a message that does not name them.
var syntaxSlips = []slip{
	{regexp.MustCompile("(?m)^```"), "remove the ``` lines around the text"},
	{regexp.MustCompile(`(?m)^ *\t`), "YAML is indented with spaces, and this line starts with a tab"},
	{regexp.MustCompile(`(?m)(:|^ *-?)\x{00A0}`), hardSpaceAdvice},
	{regexp.MustCompile(`(?m)^ *//`), "a comment starts with # in YAML, and JSON has none: remove this line"},
}

// valueSlips are valid YAML, and would become part of a key or a value unseen.
var valueSlips = []slip{
	{regexp.MustCompile(`^(-|\w+:)?\x{00A0}|\x{00A0}$`), hardSpaceAdvice},
	{regexp.MustCompile(`^([“„][^“”]*[”“]|[‘‚][^‘’]*[’‘])$`), `curly quotes are no quotes to YAML: write " instead, or put " around them if they are part of the value`},
}

// slipIn returns the advice for text that is not in quotes, or "".
func slipIn(text string) string {
	if !strings.ContainsAny(text, "\u00a0“”‘’") {
		return ""
	}
	for _, slip := range valueSlips {
		if slip.pattern.MatchString(text) {
			return slip.advice
		}
	}
	return ""
}

// Under proseKeys stands what only describes, where a slip changes no verdict, but for decidingKeys.
var (
	proseKeys = strings.Fields(`description comment user_metadata meta examples businessName dataGranularityDescription
		transformDescription customProperties authoritativeDefinitions team support`)
	decidingKeys = strings.Fields("contract datahub_contract classification pii contains_pii")
)

// keepProse quotes the prose that checkTyping would refuse.
func keepProse(node *yaml.Node, isProse bool) {
	if isProse && node.Kind == yaml.ScalarNode && node.Style == 0 && (slipIn(node.Value) != "" || strings.Contains(node.Value, "; ")) {
		node.Style = yaml.DoubleQuotedStyle
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			keepProse(child, isProse)
		} else if i%2 == 1 {
			key := node.Content[i-1].Value
			keepProse(child, slices.Contains(proseKeys, key) || isProse && !slices.Contains(decidingKeys, key))
		}
	}
}

func checkTyping(node *yaml.Node) error {
	if hasSemicolons(node) {
		return invalid(node.Line, `a list's items have commas between them, not semicolons: put " around this one if it is one value`)
	}
	if advice := slipIn(node.Value); advice != "" && node.Style == 0 {
		return invalid(node.Line, "%s", advice)
	}
	return nil
}

// hasSemicolons recognises [a; b], which is a list of one.
func hasSemicolons(list *yaml.Node) bool {
	return list.Kind == yaml.SequenceNode && list.Style == yaml.FlowStyle && len(list.Content) == 1 &&
		list.Content[0].Style == 0 && strings.Contains(list.Content[0].Value, "; ")
}

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func syntaxError(data []byte, err error) error {
	message, line := err.Error(), 0
	if strings.Contains(message, "exceeded max depth") {
		return errTooDeep(0)
	}
	for _, slip := range syntaxSlips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return invalid(lineAt(data, at[0]), "%s", slip.advice)
		}
	}
	if match := yamlErrorLine.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	if strings.Contains(message, "cannot start any token") {
		message += " (put quotes around a value that starts with ` or @ or %)"
	}
	return invalid(line, "this is not valid YAML: %s", message)
}
