package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// dictionaryTable is a table while its rows of the dictionary are being read.
type dictionaryTable struct {
	contract.Table
	clauses contract.Clauses
	key     []contract.Path
	// named holds the names of its columns, in lower case.
	named map[string]bool
}

type dictionaryRow struct {
	*contract.Reading
	cells map[Meaning]string
	table *dictionaryTable
}

// FromDictionary is a contract with a column for each row of a data dictionary. name is the table of
// the rows that name none. What a cell says that cannot be understood is a problem, never a guess.
func FromDictionary(name string, dictionary rules.Rows, headings Headings) (contract.Contract, error) {
	places, err := placesOf(dictionary.Columns, headings)
	if err != nil {
		return contract.Contract{}, err
	}
	var reading contract.Reading
	var tables []*dictionaryTable
	current, byLocation := name, map[string]*dictionaryTable{}
	for _, row := range dictionary.Rows {
		cells := map[Meaning]string{}
		for meaning, place := range places {
			cells[meaning] = strings.TrimSpace(row.Cells[place].Text)
		}
		// A table's name often stands only beside the first of its columns.
		current = cmp.Or(cells[MeansTable], current)
		if cells[MeansColumn] == "" {
			continue
		}
		location := rules.SplitName(current)
		if len(location) == 0 || len(location) > 3 {
			return contract.Contract{}, rules.InvalidField("name", "Say which table the column %s is in.", cells[MeansColumn])
		}
		key := strings.ToLower(rules.JoinName(location...))
		if byLocation[key] == nil {
			byLocation[key] = &dictionaryTable{Table: contract.Table{Name: location[len(location)-1], Location: rules.JoinName(location...)}, named: map[string]bool{}}
			tables = append(tables, byLocation[key])
		}
		dictionaryRow{&reading, cells, byLocation[key]}.read()
	}
	if len(tables) == 0 {
		return contract.Contract{}, rules.InvalidField(string(MeansColumn), "No row has a name under %s.", headings[MeansColumn])
	}
	nameNamesakesInFull(tables)
	id := cmp.Or(name, tables[0].Location)
	return contract.Contract{ID: id, Name: id, Version: "1.0.0", Tables: lists.Map(tables, (*dictionaryTable).finished), Problems: reading.Problems}, nil
}

// nameNamesakesInFull tells raw.orders from sales.orders.
func nameNamesakesInFull(tables []*dictionaryTable) {
	uses := map[string]int{}
	for _, t := range tables {
		uses[strings.ToLower(t.Name)]++
	}
	for _, t := range tables {
		if uses[strings.ToLower(t.Name)] > 1 {
			t.Name = t.Location
		}
	}
}

func placesOf(columns []rules.Column, headings Headings) (map[Meaning]int, error) {
	if headings[MeansColumn] == "" {
		return nil, rules.InvalidField(string(MeansColumn), "Say which heading holds the columns' names.")
	}
	places := map[Meaning]int{}
	for meaning, heading := range headings {
		if place := slices.IndexFunc(columns, func(c rules.Column) bool { return c.Name == heading }); place >= 0 {
			places[meaning] = place
		} else if heading != "" {
			return nil, rules.InvalidField(string(meaning), "The dictionary has no heading %s.", heading)
		}
	}
	return places, nil
}

func (t *dictionaryTable) finished() contract.Table {
	if len(t.key) > 0 {
		key := contract.Clause{Name: t.Name + "_key", Promise: contract.Unique{Columns: t.key}}
		if len(t.key) == 1 {
			key.On = t.key[0]
		}
		t.clauses.Add(key)
	}
	t.Clauses = t.clauses.List()
	return t.Table
}

func (r dictionaryRow) warn(meaning Meaning, advice string) {
	r.Warn(0, "%s.%s: “%s” is left out, since %s", r.table.Name, r.cells[MeansColumn], r.cells[meaning], advice)
}

func (r dictionaryRow) add(kind string, promise contract.Promise) {
	name := r.cells[MeansColumn]
	r.table.clauses.Add(contract.Clause{Name: name + "_" + kind, On: contract.Path{name}, Promise: promise})
}

var (
	yeses = strings.Fields("yes y true t 1 x ✓ ✔ ja oui si sí")
	noes  = strings.Fields("no n false f 0 nein non")
	// blanks are what people write where a cell has nothing to say.
	blanks = []string{"", "-", "–", "—", "n/a", "na", "none"}
)

// says reads a cell of yes or no, for which a heading may have words of its own.
func (r dictionaryRow) says(meaning Meaning, yes, no string) (answer, given bool) {
	switch cell := strings.ToLower(r.cells[meaning]); {
	case slices.Contains(blanks, cell):
		return false, false
	case slices.Contains(yeses, cell) || slices.Contains(strings.Split(yes, ","), cell):
		return true, true
	case slices.Contains(noes, cell) || slices.Contains(strings.Split(no, ","), cell):
		return false, true
	}
	r.warn(meaning, "it is neither yes nor no")
	return false, false
}

func (r dictionaryRow) read() {
	name := r.cells[MeansColumn]
	if r.table.named[strings.ToLower(name)] {
		r.warn(MeansColumn, "an earlier row has the same name")
		return
	}
	r.table.named[strings.ToLower(name)] = true
	for meaning, cell := range r.cells {
		if slices.Contains(blanks, strings.ToLower(cell)) && meaning != MeansColumn {
			r.cells[meaning] = ""
		}
	}
	column := contract.Column{Name: name, Type: r.columnType(), Description: r.cells["description"], PII: r.pii()}
	r.table.Columns = append(r.table.Columns, column)
	required, _ := r.says("required", "required,mandatory,m,not null", "optional,not required,o,null,nullable")
	nullable, given := r.says("nullable", "null,nullable,optional", "not null,required,mandatory")
	isKey, _ := r.says("key", "pk,primary,primary key,pri,pk/fk", "fk,foreign,foreign key,mul")
	if required || given && !nullable || isKey {
		r.add("is_null", contract.Present{})
	}
	if isKey {
		r.table.key = append(r.table.key, contract.Path{name})
	}
	if unique, _ := r.says("unique", "unique", ""); unique {
		r.add("not_unique", contract.Unique{Columns: []contract.Path{{name}}})
	}
	r.values(column.Type)
	r.reference()
}

func (r dictionaryRow) pii() string {
	if cell := strings.ToLower(r.cells["pii"]); slices.Contains(noes, cell) {
		return ""
	} else if slices.Contains(yeses, cell) {
		return "pii"
	}
	return contract.PIIClass(rules.Text(r.cells["pii"]))
}

// categories gives the everyday words for a type, which promise no more than its category.
var categories = map[string]string{
	"text": "string", "string": "string", "alphanumeric": "string", "character": "string", "category": "string", "categorical": "string",
	"integer": "integer", "whole number": "integer", "number": "number", "numeric": "number", "decimal": "number", "currency": "number", "float": "number",
	"boolean": "boolean", "yes/no": "boolean", "true/false": "boolean", "flag": "boolean",
	"date": "date", "date/time": "timestamp", "datetime": "timestamp", "date time": "timestamp", "timestamp": "timestamp",
}

func (r dictionaryRow) columnType() contract.Type {
	if category := categories[strings.ToLower(r.cells["type"])]; category != "" {
		return contract.ParseLogicalType(category, "")
	}
	declared := contract.ParseType(r.cells["type"])
	if declared.IsSet() && len(declared.Kinds) == 0 {
		r.warn("type", "it is not a type that is known")
		return contract.Type{}
	}
	return declared
}

var (
	// labelledCode is an item such as "1 = male", of which only the code is a value.
	labelledCode = regexp.MustCompile(`^(\S+?)\s*(?:=|: | - )`)
	numberRange  = regexp.MustCompile(`^(-?[\d.]+)\s*(?:-|–|\.\.|to)\s*(-?[\d.]+)$`)
	isoDate      = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	// decimalComma is one that cannot set thousands apart.
	decimalComma = regexp.MustCompile(`^(-?\d+),(\d\d?|\d{4,})$`)
	// pointInDoubt is one, or a thousand. commasInDoubt is a list such as "1,000, 2,000".
	pointInDoubt  = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)
	commasInDoubt = regexp.MustCompile(`\d,\d.*, |, .*\d,\d|\d,0\d`)
)

func (r dictionaryRow) values(declared contract.Type) {
	isNumber := declared.Family() == rules.FamilyNumber
	if ends := numberRange.FindStringSubmatch(r.cells["values"]); ends != nil && isNumber {
		r.cells["min"], r.cells["max"] = cmp.Or(r.cells["min"], ends[1]), cmp.Or(r.cells["max"], ends[2])
	} else if list := listOf(r.cells["values"], isNumber); isNumber && slices.ContainsFunc(list, func(v rules.Value) bool { return v.Kind == rules.TextValue }) {
		r.warn("values", "it is neither a list of numbers such as 1.5; 2000 nor one range")
	} else if isNumber && commasInDoubt.MatchString(r.cells["values"]) && !strings.ContainsAny(r.cells["values"], "\n|;") {
		r.warn("values", "its commas could part the values or their digits: write a list such as 1.5; 2000")
	} else if len(list) > 1 {
		r.add("allowed_values", contract.OneOf{Values: list})
	} else if len(list) == 1 {
		r.warn("values", "it is not a list, with commas, semicolons or bars between its values")
	}
	if bounds := (contract.Range{Of: contract.OfValue, Min: r.bound("min"), Max: r.bound("max")}); bounds.Min.IsSet() || bounds.Max.IsSet() {
		r.add("out_of_range", bounds)
	}
	if length := r.bound("length"); length.IsSet() && declared.Family() == rules.FamilyText {
		r.add("too_long", contract.Range{Of: contract.OfLength, Max: length})
	}
	if r.cells["pattern"] != "" {
		if pattern, ok := new(contract.Reading).Pattern(rules.Text(r.cells["pattern"])).(contract.Pattern); ok {
			r.add("invalid_pattern", pattern)
		} else {
			r.warn("pattern", "it is not a regular expression")
		}
	}
}

// listOf splits at the strongest separator that a cell has, so that a value may hold a weaker one.
func listOf(cell string, ofNumbers bool) (values []rules.Value) {
	separators := []string{"\n", "|", ";", ","}
	separator := separators[max(0, slices.IndexFunc(separators, func(s string) bool { return strings.Contains(cell, s) }))]
	for item := range strings.SplitSeq(strings.Trim(cell, "[]{}"), separator) {
		if code := labelledCode.FindStringSubmatch(strings.TrimSpace(item)); code != nil {
			item = code[1]
		}
		value := rules.Text(strings.Trim(strings.TrimSpace(item), `"'“”`))
		if ofNumbers {
			value, _ = contract.Number(value)
		}
		if value.Text != "" {
			values = append(values, value)
		}
	}
	return values
}

func (r dictionaryRow) bound(meaning Meaning) contract.Bound {
	cell := decimalComma.ReplaceAllString(r.cells[meaning], "$1.$2")
	if pointInDoubt.MatchString(cell) {
		r.warn(meaning, "its point could set thousands apart: write "+strings.Replace(cell, ".", "", 1)+" or "+cell+"0")
	} else if value, isNumber := contract.Number(rules.Text(strings.TrimSuffix(cell, ".0"))); isNumber || isoDate.MatchString(cell) {
		return contract.Bound{Value: value}
	} else if cell != "" {
		r.warn(meaning, "it is not a number such as 1234.5 or a date such as 2024-01-31")
	}
	return contract.Bound{}
}

func (r dictionaryRow) reference() {
	target := rules.SplitName(strings.NewReplacer(" (", ".", "(", ".", ")", "").Replace(r.cells["references"]))
	if n := len(target); n > 1 {
		r.add("foreign_key", contract.Reference{Columns: []contract.Path{{r.cells[MeansColumn]}}, Table: rules.JoinName(target[:n-1]...), To: []contract.Path{target[n-1:]}})
	} else if cell := strings.ToLower(r.cells["references"]); cell != "" && !slices.Contains(noes, cell) {
		r.warn("references", "it is not table.column")
	}
}
