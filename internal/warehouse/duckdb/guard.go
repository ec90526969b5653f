//go:build cgo

package duckdb

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// DuckDB's settings alone let a SELECT overwrite a file that it may read, and show paths. So a
// statement's syntax tree may hold only these kinds of query and table, and these table functions.
var (
	allowedNodes = []string{
		"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE",
		"BASE_TABLE", "SUBQUERY", "JOIN", "TABLE_FUNCTION", "EXPRESSION_LIST", "EMPTY",
	}
	allowedTableFunctions = []string{"unnest", "range", "generate_series"}
	// nodeFields are the fields of the tree that hold a query or a table.
	nodeFields = []string{"node", "query_node", "from_table", "left", "right", "children", "child"}
	// refusedFunction matches the scalar functions that see or change the engine itself.
	refusedFunction = regexp.MustCompile(`^(current_(setting|query)|getvariable|getenv|json_(de)?serialize_\w+|write_log|sleep_ms|setseed|(next|curr|set)val|get_block_size|format_type|(pg|duckdb)_\w+)$`)
)

// syntaxNode is an object in the output of json_serialize_sql.
type syntaxNode = map[string]any

// checkStatement refuses all but one SELECT over our relations, and returns the names of those.
func (e *Engine) checkStatement(ctx context.Context, statement string) ([]string, error) {
	if strings.ContainsRune(statement, 0) {
		return nil, refusal("hold a NUL character") // DuckDB would run only what comes before it.
	}
	var serialized []byte
	const serialize = "SELECT encode(json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true, skip_default := true)::VARCHAR)"
	if err := e.db.QueryRowContext(ctx, serialize, statement).Scan(&serialized); err != nil {
		return nil, err
	}
	var parsed struct {
		ErrorType    string `json:"error_type"`
		ErrorMessage string `json:"error_message"`
		Statements   []any  `json:"statements"`
	}
	if err := json.Unmarshal(serialized, &parsed); err != nil {
		return nil, fmt.Errorf("reading a statement's syntax tree: %w", err)
	}
	if parsed.ErrorType == "parser" {
		return nil, rules.Errorf(rules.ErrInvalid, "Parser Error: %s", parsed.ErrorMessage)
	}
	if len(parsed.Statements) != 1 {
		return nil, refusal("be anything but one SELECT")
	}
	var check treeCheck
	err := check.visit("", parsed.Statements[0], nil)
	return check.relations, err
}

func refusal(format string, args ...any) error {
	return rules.Errorf(rules.ErrInvalid, "a query may not "+format, args...)
}

// treeCheck walks every field of the tree, so that nothing can hide in one that it does not know.
type treeCheck struct{ relations []string }

// visit checks the value of a field. ctes are the names that WITH has put in scope.
func (c *treeCheck) visit(field string, value any, ctes []string) error {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if err := c.visit(field, item, ctes); err != nil {
				return err
			}
		}
	case syntaxNode:
		return c.visitNode(field, value, ctes)
	}
	return nil
}

func (c *treeCheck) visitNode(field string, node syntaxNode, ctes []string) error {
	if err := c.admit(field, node, ctes); err != nil {
		return err
	}
	definitions, _ := fieldOf(node["cte_map"], "map").([]any)
	for _, definition := range definitions {
		if err := c.visit("", definition, ctes); err != nil {
			return err
		}
		ctes = withName(ctes, fieldOf(definition, "key"))
	}
	for field, value := range node {
		scope := ctes
		if field == "right" && node["type"] == "RECURSIVE_CTE_NODE" {
			scope = withName(ctes, node["cte_name"])
		}
		if field == "cte_map" {
			continue
		}
		if err := c.visit(field, value, scope); err != nil {
			return err
		}
	}
	return nil
}

// admit judges one node, without its children.
func (c *treeCheck) admit(field string, node syntaxNode, ctes []string) error {
	if name := textOf(node["function_name"]); name != "" && refusedFunction.MatchString(strings.ToLower(name)) {
		return refusal("call %s", name)
	}
	kind := textOf(node["type"])
	if _, isExpression := node["class"]; isExpression || kind == "" {
		return nil
	}
	switch {
	case kind == "TABLE_FUNCTION":
		if name := textOf(fieldOf(node["function"], "function_name")); !slices.Contains(allowedTableFunctions, strings.ToLower(name)) {
			return refusal("read from the function %s", name)
		}
	case kind == "BASE_TABLE":
		return c.admitTable(node, ctes)
	case slices.Contains(nodeFields, field) && !slices.Contains(allowedNodes, kind):
		return refusal("do anything but select (%s)", kind)
	}
	return nil
}

func (c *treeCheck) admitTable(node syntaxNode, ctes []string) error {
	name := textOf(node["table_name"])
	path, _ := fieldOf(node["qualified_name"], "path").([]any)
	switch {
	case len(path) == 1 && slices.Contains(ctes, foldName(name)):
	case len(path) == 1 && strings.HasPrefix(name, relationPrefix):
		if !slices.Contains(c.relations, name) {
			c.relations = append(c.relations, name)
		}
	default:
		return refusal("read %q, which is not an opened table", name)
	}
	return nil
}

func withName(ctes []string, name any) []string {
	return append(slices.Clip(ctes), foldName(textOf(name)))
}

// foldName folds case as DuckDB does: in ASCII only.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func fieldOf(value any, field string) any {
	node, _ := value.(syntaxNode)
	return node[field]
}

func textOf(value any) string {
	text, _ := value.(string)
	return text
}
