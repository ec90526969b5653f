package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
)

// The kinds of change.
const (
	ContractAdded       rules.ChangeKind = "contract_added"
	ContractRemoved     rules.ChangeKind = "contract_removed"
	TableAdded          rules.ChangeKind = "table_added"
	TableRemoved        rules.ChangeKind = "table_removed"
	TableMoved          rules.ChangeKind = "table_moved"
	ColumnAdded         rules.ChangeKind = "column_added"
	RequiredColumnAdded rules.ChangeKind = "required_column_added"
	ColumnRemoved       rules.ChangeKind = "column_removed"
	TypeChanged         rules.ChangeKind = "type_changed"
	TypeNarrowed        rules.ChangeKind = "type_narrowed"
	TypeWidened         rules.ChangeKind = "type_widened"
	ValuesNarrowed      rules.ChangeKind = "values_narrowed"
	ValuesWidened       rules.ChangeKind = "values_widened"
	GuaranteeAdded      rules.ChangeKind = "guarantee_added"
	GuaranteeChanged    rules.ChangeKind = "guarantee_changed"
	GuaranteeLost       rules.ChangeKind = "guarantee_lost"
	DescriptionChanged  rules.ChangeKind = "description_changed"
)

var breakingKinds = []rules.ChangeKind{
	ContractRemoved, TableRemoved, TableMoved, RequiredColumnAdded, ColumnRemoved, TypeChanged, TypeNarrowed, ValuesNarrowed, GuaranteeChanged, GuaranteeLost,
}

// NewChange describes a change, and says by its kind whether it breaks.
func NewChange(kind rules.ChangeKind, format string, args ...any) rules.Change {
	return rules.Change{Kind: kind, Breaking: slices.Contains(breakingKinds, kind), Description: fmt.Sprintf(format, args...)}
}

// Diff classifies what differs between two versions of a contract, the breaking changes first.
func Diff(before, after Contract) []rules.Change {
	d := differ{ofDBT: before.Format == DBT && after.Format == DBT}
	d.described("the name", before.Name, after.Name)
	d.described("the version", before.Version, after.Version)
	d.described("the owner", before.Owner, after.Owner)
	d.described("the description", before.Description, after.Description)
	d.described("the list of consumers", strings.Join(before.Consumers, ", "), strings.Join(after.Consumers, ", "))
	d.clauses(before.Notes, after.Notes, nil)
	paired := make([]bool, len(after.Tables))
	for _, old := range before.Tables {
		i := slices.IndexFunc(after.Tables, func(t Table) bool { return strings.EqualFold(t.Name, old.Name) })
		if i < 0 {
			i = slices.IndexFunc(after.Tables, func(t Table) bool { return strings.EqualFold(t.Location, old.Location) })
		}
		d.table = old.Name
		if i < 0 {
			d.add(nil, NewChange(TableRemoved, "the table %s is removed", old.Name))
		} else {
			paired[i] = true
			d.tables(old, after.Tables[i])
		}
	}
	for i, table := range after.Tables {
		d.table = table.Name
		if !paired[i] {
			d.add(nil, NewChange(TableAdded, "the table %s is new", table.Name))
		}
	}
	return d.sorted(after.ID)
}

// DiffTables is Diff for one table.
func DiffTables(before, after Table) []rules.Change {
	d := differ{table: after.Name}
	d.tables(before, after)
	return d.sorted("")
}

type differ struct {
	// In dbt the contract and the rows come from the same code, so a new required column leaves nobody
	// with rows that lack it. Its catalogs and schemas depend on the target.
	ofDBT   bool
	table   string
	changes []rules.Change
}

func (d *differ) add(on Path, change rules.Change) {
	change.Table, change.Column = d.table, on.String()
	d.changes = append(d.changes, change)
}

func (d *differ) sorted(id string) (changes []rules.Change) {
	for _, breaking := range []bool{true, false} {
		for _, change := range d.changes {
			change.Contract = id
			if change.Breaking == breaking {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

func (d *differ) described(what, before, after string) { d.describedOn(nil, what, before, after) }

func (d *differ) describedOn(on Path, what, before, after string) {
	const short = 60
	if before != after && before != "" && after != "" && len(before) < short && len(after) < short {
		d.add(on, NewChange(DescriptionChanged, "%s changes from “%s” to “%s”", what, before, after))
	} else if before != after {
		d.add(on, NewChange(DescriptionChanged, "%s changes", what))
	}
}

func (d *differ) tables(before, after Table) {
	sameTable := d.ofDBT && strings.EqualFold(before.Name, after.Name)
	if !sameTable && !(Table{Location: before.Location}).Answers(after.Location) && !(Table{Location: after.Location}).Answers(before.Location) {
		d.add(nil, NewChange(TableMoved, "the table moves from %s to %s", before.Location, after.Location))
	} else if !sameTable {
		d.described("the name of the table", before.Location, after.Location)
	}
	d.described("the description of "+after.Name, before.Description, after.Description)
	required := map[string]bool{}
	for _, clause := range after.Clauses {
		if clause.isRequirement() {
			required[clause.On.String()] = !d.ofDBT
		}
	}
	exactCase := slices.ContainsFunc(after.Clauses, func(c Clause) bool { shape, _ := c.Promise.(Shape); return shape.ExactCase })
	columns := columnDiffer{d, required, exactCase, map[string]bool{}}
	columns.compare(nil, before.Columns, after.Columns)
	d.clauses(before.Clauses, after.Clauses, columns.settled)
}

type columnDiffer struct {
	*differ
	required  map[string]bool
	exactCase bool
	// settled holds the columns that came or went, of which nothing more needs to be said.
	settled map[string]bool
}

func (d columnDiffer) compare(parent Path, before, after []Column) {
	key := func(c Column) string { return either(d.exactCase, c.Name, strings.ToLower(c.Name)) }
	unpaired := make(map[string]Column, len(after))
	for _, column := range after {
		unpaired[key(column)] = column
	}
	for _, old := range before {
		path := parent.With(old.Name)
		if kept, ok := unpaired[key(old)]; ok {
			delete(unpaired, key(old))
			d.column(path, old, kept)
		} else {
			d.settle(path, NewChange(ColumnRemoved, "the column %s is removed", path))
		}
	}
	for _, column := range after {
		path := parent.With(column.Name)
		if _, isNew := unpaired[key(column)]; isNew && d.required[path.String()] {
			d.settle(path, NewChange(RequiredColumnAdded, "the column %s is new, and is required", path))
		} else if isNew {
			d.settle(path, NewChange(ColumnAdded, "the column %s is new", path))
		}
	}
}

func (d columnDiffer) settle(path Path, change rules.Change) {
	d.settled[strings.ToLower(path.String())] = true
	d.add(path, change)
}

func (d columnDiffer) column(path Path, before, after Column) {
	switch shift := CompareTypes(before.Type, after.Type); {
	case shift == Same:
	case !before.Type.IsSet():
		d.add(path, NewChange(GuaranteeAdded, "%s is declared to be %s", path, after.Type))
	case !after.Type.IsSet():
		d.add(path, NewChange(GuaranteeLost, "%s is no longer declared to be %s", path, before.Type))
	case before.Type.String() == after.Type.String():
		d.add(path, NewChange(TypeChanged, "the type of %s changes from %s to %s", path, before.Type.Logical, after.Type.Logical))
	default:
		kind := map[Shift]rules.ChangeKind{Wider: TypeWidened, Narrower: TypeNarrowed, Changed: TypeChanged}[shift]
		verb := map[Shift]string{Wider: "widens", Narrower: "narrows", Changed: "changes"}[shift]
		d.add(path, NewChange(kind, "the type of %s %s from %s to %s", path, verb, before.Type, after.Type))
	}
	d.describedOn(path, "the description of "+path.String(), before.Description, after.Description)
	d.describedOn(path, "the class of "+path.String(), before.PII, after.PII)
	d.compare(path, before.Fields, after.Fields)
	if before.Items != nil || after.Items != nil {
		d.column(path.With(Items), *cmp.Or(before.Items, &Column{}), *cmp.Or(after.Items, &Column{}))
	}
}
