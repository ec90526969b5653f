//go:build cgo

package duckdb

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// BindNative implements warehouse.NativeBinder. It points the tables in the query's syntax tree at
// their relations, and the result then passes the same check as every statement.
func (e *Engine) BindNative(ctx context.Context, query string, open warehouse.Opener) (string, error) {
	if strings.ContainsRune(query, 0) {
		return "", refusal("hold a NUL character")
	}
	var serialized []byte
	if err := e.db.QueryRowContext(ctx, "SELECT encode(json_serialize_sql(?::VARCHAR)::VARCHAR)", query).Scan(&serialized); err != nil {
		return "", e.explain(err)
	}
	var tree syntaxNode
	decoder := json.NewDecoder(bytes.NewReader(serialized))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return "", fmt.Errorf("reading a query's syntax tree: %w", err)
	}
	if tree["error_type"] == "parser" {
		return "", rules.Errorf(rules.ErrInvalid, "DuckDB cannot read the query: %s", tree["error_message"])
	} else if statements, _ := tree["statements"].([]any); len(statements) != 1 {
		return "", refusal("be anything but one SELECT")
	}
	err := eachTable(tree, nil, func(node syntaxNode, name string) error {
		table, err := open(ctx, name)
		if err != nil {
			return err
		}
		if textOf(node["alias"]) == "" {
			node["alias"] = node["table_name"]
		}
		node["catalog_name"], node["schema_name"], node["table_name"] = "", "", table.Relation
		node["qualified_name"] = syntaxNode{"path": []string{table.Relation}}
		return nil
	})
	if err != nil {
		return "", err
	}
	bound, err := json.Marshal(tree)
	if err != nil {
		return "", err
	}
	var statement string
	if err := e.db.QueryRowContext(ctx, "SELECT json_deserialize_sql(?::VARCHAR::JSON)", string(bound)).Scan(&statement); err != nil {
		return "", e.explain(err)
	}
	_, err = e.checkStatement(ctx, statement)
	return statement, err
}

// eachTable visits the tables of a tree that are not its CTEs. ctes are the names in scope.
func eachTable(value any, ctes []string, visit func(node syntaxNode, name string) error) error {
	inside, _ := value.([]any)
	if node, isNode := value.(syntaxNode); isNode {
		switch node["type"] {
		case "BASE_TABLE":
			path, _ := fieldOf(node["qualified_name"], "path").([]any)
			if parts := slices.DeleteFunc(lists.Map(path, textOf), func(part string) bool { return part == "" }); len(parts) != 1 || !slices.Contains(ctes, foldName(parts[0])) {
				return visit(node, rules.JoinName(parts...))
			}
		case "RECURSIVE_CTE_NODE":
			ctes = withName(ctes, node["cte_name"])
		}
		definitions, _ := fieldOf(node["cte_map"], "map").([]any)
		for _, definition := range definitions {
			if err := eachTable(definition, ctes, visit); err != nil {
				return err
			}
			ctes = withName(ctes, fieldOf(definition, "key"))
		}
		for field, child := range node {
			if field != "cte_map" {
				inside = append(inside, child)
			}
		}
	}
	for _, child := range inside {
		if err := eachTable(child, ctes, visit); err != nil {
			return err
		}
	}
	return nil
}
