package pipeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

const sqlPart = "(?:`[^`]+`|[\\w{}$]+)"

var (
	// notCode is a comment or a string.
	notCode  = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
	liveName = regexp.MustCompile(`(?i)\blive\s*\.\s*(` + sqlPart + `)`)
	cteName  = regexp.MustCompile(`(?i)(?:\bWITH(?:\s+RECURSIVE)?|,)\s*(` + sqlPart + `)\s*(?:\([^()]*\))?\s*\bAS\s*\(`)
	// streamed is a table as only a pipeline reads one: STREAM(name) or STREAM name.
	streamed = regexp.MustCompile(`(?i)\bSTREAM\s*\(([^()]*)\)|(\b(?:FROM|JOIN)\s|,)\s*STREAM\s`)
	standIn  = regexp.MustCompile(`_dq\d+_`)
)

func (n *Node) namesBy(pattern *regexp.Regexp) []string {
	return firstGroups(pattern, notCode.ReplaceAllString(n.sql, " "))
}

func firstGroups(pattern *regexp.Regexp, text string) []string {
	return lists.Map(pattern.FindAllStringSubmatch(text, -1), func(found []string) string { return found[1] })
}

func unquoted(name string) string { return strings.ReplaceAll(name, "`", "") }

// readNames lists what a node's SQL reads, other than its own subqueries and functions. Each
// placeholder is a plain word while the SQL is parsed.
func (n *Node) readNames() []string {
	if n.sql == "" {
		return nil
	}
	placeholders := map[string]string{}
	sql := placeholder.ReplaceAllStringFunc(streamed.ReplaceAllString(n.sql, " $2 $1 "), func(written string) string {
		word := fmt.Sprintf("_dq%d_", len(placeholders))
		placeholders[word] = written
		return word
	})
	return lists.Map(tablesIn(sql), func(parts []string) string {
		return standIn.ReplaceAllStringFunc(rules.JoinName(parts...), func(word string) string { return cmp.Or(placeholders[word], word) })
	})
}

// tablesIn parses a query. One with syntax that only Databricks has is searched instead.
func tablesIn(sql string) (tables [][]string) {
	if query, err := sqlexpr.ParseQuery(sql); err == nil {
		return lists.Map(sqlexpr.Tables(query), func(table *sqlexpr.TableRef) []string { return table.Parts })
	}
	code, own := notCode.ReplaceAllString(sql, " "), map[string]bool{"lateral": true}
	for _, name := range firstGroups(cteName, code) {
		own[strings.ToLower(unquoted(name))] = true
	}
	for _, mention := range native.Mentions(code) {
		if len(mention.Parts) > 1 || !own[strings.ToLower(mention.Parts[0])] {
			tables = append(tables, mention.Parts)
		}
	}
	return tables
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
