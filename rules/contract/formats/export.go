package formats

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/contract/odcs"
	"dqstudio/rules/dqx"
)

// Export spells a file's contracts in a format, and lists what that cannot hold. A contract that is
// in that format already comes back as it was written.
func (f File) Export(to contract.Format) (string, []contract.LeftOut, error) {
	var documents []string
	var omitted []contract.LeftOut
	add := func(document rules.Value, left []contract.LeftOut) {
		documents, omitted = append(documents, dqx.DocumentYAML(document)), append(omitted, left...)
	}
	switch {
	case len(f.Entries) == 0:
		return "", nil, rules.Errorf(rules.ErrInvalid, "there is no contract to export")
	case to == f.Format:
		for _, entry := range f.Entries {
			documents = append(documents, entry.Text())
		}
	case to == contract.ODCS:
		add(odcs.Write(f.merged()))
	case to == contract.ObservaKit:
		for _, entry := range f.Entries {
			c := entry.Contract()
			for _, table := range c.Tables {
				add(observakit.Write(c, table))
			}
		}
	default:
		return "", nil, rules.Errorf(rules.ErrInvalid, "a contract can be exported as odcs or observakit, not %s", to)
	}
	return strings.Join(documents, "---\n"), omitted, nil
}

// Rules spells every table's clauses as one DQX checks file, and lists what no rule can say.
func (f File) Rules(options contract.RuleOptions) (string, []contract.LeftOut) {
	var all []rules.Rule
	var omitted []contract.LeftOut
	for _, entry := range f.Entries {
		c := entry.Contract()
		for _, table := range c.Tables {
			list, left := c.Rules(table, options)
			all, omitted = append(all, list...), append(omitted, left...)
		}
	}
	return string(dqx.YAML(all)), omitted
}

// merged is one contract with the tables of all.
func (f File) merged() contract.Contract {
	all := f.Entries[0].Contract()
	if len(f.Entries) > 1 {
		all = contract.Contract{Format: all.Format, ID: "contracts", SQL: all.SQL, Tables: all.Tables}
		if f.Project != nil {
			all.ID = cmp.Or(f.Project.Name, all.ID)
		}
	}
	for _, entry := range f.Entries[1:] {
		for _, table := range entry.Contract().Tables {
			if slices.ContainsFunc(all.Tables, func(other contract.Table) bool { return other.Name == table.Name }) {
				table.Name = strings.Join(rules.SplitName(table.Location), "_")
			}
			all.Tables = append(all.Tables, table)
		}
	}
	return all
}

// Comparison is what differs between two files.
type Comparison struct {
	Breaking bool           `json:"breaking"`
	Changes  []rules.Change `json:"changes"`
	// Consumers are those of the contracts that break.
	Consumers []string `json:"consumers"`
	// Advice says what each breaking contract still needs before it can be submitted.
	Advice []string `json:"advice,omitempty"`
}

// Diff compares the contracts of two files, pairing them by id. Files of one contract each are
// versions of each other, whatever their ids.
func Diff(before, after File) Comparison {
	result := Comparison{Changes: []rules.Change{}, Consumers: []string{}}
	key := func(e Entry) string { return e.ID }
	if before.Project != nil && after.Project != nil && before.Project.Name != after.Project.Name {
		key = func(e Entry) string { return e.Names[2] } // A schema.yml knows no package.
	} else if len(before.Entries) == 1 && len(after.Entries) == 1 && (before.Project == nil || after.Project == nil) {
		key = func(Entry) string { return "" }
	}
	unpaired := map[string]Entry{}
	for _, entry := range after.Entries {
		unpaired[key(entry)] = entry
	}
	for _, entry := range before.Entries {
		old := entry.Contract()
		changes := []rules.Change{whole(contract.ContractRemoved, old, "%s has no contract any more")}
		if partner, ok := unpaired[key(entry)]; ok {
			delete(unpaired, key(entry))
			now := partner.Contract()
			changes = contract.Diff(old, now)
			if err := contract.CheckVersion(old, now, changes); err != nil {
				result.Advice = append(result.Advice, err.Error())
			}
		}
		result.Changes = append(result.Changes, changes...)
		if rules.Breaks(changes) {
			result.Breaking, result.Consumers = true, append(result.Consumers, old.Consumers...)
		}
	}
	for _, entry := range after.Entries {
		if _, isNew := unpaired[key(entry)]; isNew {
			result.Changes = append(result.Changes, whole(contract.ContractAdded, entry.Contract(), "%s has a new contract"))
		}
	}
	slices.Sort(result.Consumers)
	result.Consumers = slices.Compact(result.Consumers)
	return result
}

func whole(kind rules.ChangeKind, c contract.Contract, format string) rules.Change {
	change := contract.NewChange(kind, format, c.Title())
	change.Contract = c.ID
	return change
}
