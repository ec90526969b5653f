package sparktest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// List adds tables that are only listed, and that Spark does not have.
func (w *Workspace) List(names ...string) { w.locked(func() { w.listed = append(w.listed, names...) }) }

// page answers with part of a list. Every other page is empty and still has a token, as real ones may.
func page(response http.ResponseWriter, request *http.Request, key string, items []object) {
	const longest = 2500
	turn, _ := strconv.Atoi(request.FormValue("page_token"))
	start := min(turn/2*longest, len(items))
	end := min(start+turn%2*longest, len(items))
	body := object{key: items[start:end]}
	if turn == 0 || end < len(items) {
		body["next_page_token"] = strconv.Itoa(turn + 1)
	}
	answer(response, body)
}

func (w *Workspace) hides(user string, privilege Privilege, name string) (hidden bool) {
	w.locked(func() { hidden = w.lacks(user, privilege, strings.ToLower(name)) })
	return hidden
}

func (w *Workspace) listCatalogs(response http.ResponseWriter, request *http.Request, _ string) {
	page(response, request, "catalogs", lists.Map(Catalogs, func(name string) object { return object{"name": name} }))
}

func (w *Workspace) schemas(catalog string) (names []string) {
	if w.spark != "" {
		rows, _ := w.query("SHOW SCHEMAS LIKE '" + w.database(catalog, "*") + "'")
		names = lists.Map(rows, func(row []string) string { return strings.TrimPrefix(row[0], w.database(catalog, "")) })
	}
	return names
}

func (w *Workspace) listSchemas(response http.ResponseWriter, request *http.Request, _ string) {
	page(response, request, "schemas", lists.Map(w.schemas(request.FormValue("catalog_name")), func(name string) object { return object{"name": name} }))
}

func (w *Workspace) describeSchema(response http.ResponseWriter, request *http.Request, user string) {
	switch catalog, schema, _ := strings.Cut(request.PathValue("name"), "."); {
	case w.hides(user, Browse, catalog+"."+schema):
		refuse(response, http.StatusForbidden, "User does not have USE CATALOG on Catalog '"+catalog+"'.")
	case !slices.Contains(w.schemas(catalog), schema):
		refuse(response, http.StatusNotFound, "Schema '"+request.PathValue("name")+"' does not exist.")
	default:
		answer(response, object{"name": schema, "catalog_name": catalog})
	}
}

func (w *Workspace) listTables(response http.ResponseWriter, request *http.Request, user string) {
	catalog := request.FormValue("catalog_name")
	if w.hides(user, Browse, catalog) {
		refuse(response, http.StatusForbidden, "User does not have USE CATALOG on Catalog '"+catalog+"'.")
		return
	}
	var names []string
	w.locked(func() { names = slices.Clone(w.listed) })
	for _, schema := range w.schemas(catalog) {
		rows, _ := w.query("SHOW TABLES IN " + catalog + "." + schema)
		names = append(names, lists.Map(rows, func(row []string) string { return catalog + "." + schema + "." + row[1] })...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, catalog+".") || w.hides(user, Browse, name) })
	page(response, request, "tables", lists.Map(names, func(name string) object { return object{"full_name": name, "table_type": "MANAGED"} }))
}

func (w *Workspace) describeTable(response http.ResponseWriter, request *http.Request, user string) {
	name := strings.ToLower(request.PathValue("name"))
	if w.hides(user, Browse, name) {
		refuse(response, http.StatusForbidden, "User does not have SELECT on Table '"+name+"'.")
		return
	}
	described, err := w.query("DESCRIBE TABLE EXTENDED `" + strings.ReplaceAll(name, ".", "`.`") + "`")
	if err != nil {
		refuse(response, http.StatusNotFound, "Table '"+name+"' does not exist.")
		return
	}
	var columns []object
	for i, row := range described {
		if row[0] == "" || row[0][0] == '#' {
			break
		}
		parsed, _ := sqlexpr.ParseType(fieldName.ReplaceAllString(row[1], "$1`$2`:"))
		encoded, _ := json.Marshal(fieldJSON(rules.Column{Name: row[0], Type: parsed}))
		columns = append(columns, object{"name": row[0], "position": i, "nullable": true, "type_text": row[1], "type_json": string(encoded)})
	}
	parts := strings.Split(name, ".")
	table := object{"catalog_name": parts[0], "schema_name": parts[1], "name": parts[2], "table_type": "MANAGED", "columns": columns}
	if slices.ContainsFunc(described, func(row []string) bool { return row[0] == "Type" && row[1] == "VIEW" }) {
		table["table_type"] = "VIEW"
	}
	w.locked(func() {
		if w.filters[name] != nil {
			table["row_filter"] = object{"function_name": "filter"}
		}
	})
	answer(response, table)
}

var fieldName = regexp.MustCompile(`([<,])([^<>,:]+):`)

func fieldJSON(column rules.Column) object {
	return object{"name": column.Name, "type": typeJSON(column.Type), "nullable": true, "metadata": object{}}
}

var jsonNames = map[rules.TypeKind]string{rules.TypeTinyInt: "byte", rules.TypeSmallInt: "short", rules.TypeInt: "integer", rules.TypeBigInt: "long"}

func typeJSON(t rules.Type) any {
	switch {
	case t.Kind == rules.TypeArray:
		return object{"type": "array", "elementType": typeJSON(*t.Element), "containsNull": true}
	case t.Kind == rules.TypeMap:
		return object{"type": "map", "keyType": typeJSON(*t.Key), "valueType": typeJSON(*t.Element), "valueContainsNull": true}
	case t.Kind == rules.TypeStruct:
		return object{"type": "struct", "fields": lists.Map(t.Fields, fieldJSON)}
	case jsonNames[t.Kind] != "":
		return jsonNames[t.Kind]
	}
	return t.String()
}

func (w *Workspace) listPolicies(response http.ResponseWriter, request *http.Request, user string) {
	name := request.PathValue("name")
	if w.hides(user, ReadMetadata, name) {
		refuse(response, http.StatusForbidden, "User does not have READ METADATA on Table '"+name+"'.")
		return
	}
	var found []object
	w.locked(func() {
		for _, on := range w.policies {
			if strings.HasPrefix(name+".", on+".") {
				found = append(found, object{"policy_type": "POLICY_TYPE_COLUMN_MASK"})
			}
		}
	})
	page(response, request, "policies", found)
}
