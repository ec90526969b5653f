package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

const sqlPart = "(?:`[^`]+`|[\\w{}$]+)"

// SQL may hold placeholders and STREAM(…), so it is searched and not parsed.
var (
	// notCode is a comment or a string.
	notCode = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
	// otherFrom is a FROM that no table follows.
	otherFrom = regexp.MustCompile(`(?i)\bDISTINCT\s+FROM\b|\b(?:EXTRACT|TRIM|SUBSTRING|SUBSTR|OVERLAY)\s*\((?:[^()]|\([^()]*\))*?\bFROM\b`)
	liveName  = regexp.MustCompile(`(?i)\blive\s*\.\s*(` + sqlPart + `)`)
	readName  = regexp.MustCompile(`(?i)\b(?:FROM|JOIN)\s+(?:STREAM\b\s*\(?\s*)?(` + sqlPart + `(?:\.` + sqlPart + `)*\(?)`)
	cteName   = regexp.MustCompile(`(?i)(?:\bWITH(?:\s+RECURSIVE)?|,)\s*(` + sqlPart + `)\s*(?:\([^()]*\))?\s*\bAS\s*\(`)
)

func (n *Node) namesBy(pattern *regexp.Regexp) []string {
	code := otherFrom.ReplaceAllString(notCode.ReplaceAllString(n.sql, " "), " ")
	return lists.Map(pattern.FindAllStringSubmatch(code, -1), func(found []string) string { return found[1] })
}

func unquoted(name string) string { return strings.ReplaceAll(name, "`", "") }

// readNames lists what a node's SQL reads, as it is written, other than its own subqueries and functions.
func (n *Node) readNames() []string {
	notTables := append(lists.Map(n.namesBy(cteName), unquoted), "values", "lateral")
	return slices.DeleteFunc(n.namesBy(readName), func(name string) bool {
		return strings.HasSuffix(name, "(") || lists.ContainsFold(notTables, unquoted(name))
	})
}

// liveNames lists the views and tables of its own pipeline that a node reads by name.
func (n *Node) liveNames() []string {
	names := append(n.namesBy(liveName), slices.DeleteFunc(n.readNames(), func(name string) bool { return strings.Contains(name, ".") })...)
	for _, read := range append(slices.Clone(n.Config.Get("sources").Items), n.Config) {
		if n.Role == Source && strings.EqualFold(read.Get("database").Text, "live") {
			names = append(names, read.Get("table").Text)
		}
	}
	return lists.Map(names, unquoted)
}

// liveName is what other nodes' SQL calls a node.
func (n *Node) liveName() string {
	if n.Role == Target {
		return n.Table()
	}
	return n.viewName()
}

// isUpstream reports whether a name in a node's SQL is that of another node.
func (n *Node) isUpstream(name string) bool {
	return slices.ContainsFunc(n.Upstream, func(other *Node) bool { return strings.EqualFold(other.liveName(), unquoted(name)) })
}
