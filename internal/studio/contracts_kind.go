package studio

import (
	"cmp"
	"context"
	"strings"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// contractKind plugs contracts into the lifecycle, and into runs.
type contractKind struct {
	tables *Tables
	// readsAsUser is set where the warehouse, and not a role, decides who may read a table.
	readsAsUser bool
	hasFolder   bool
	// Read returns the contract that a version holds.
	Read func(rules.Version) registry.Registered
}

func newContractKind(tables *Tables, config Config) *contractKind {
	return &contractKind{tables, config.Workspace != nil, config.Contracts.Folder.Path != "", byVersion(512, func(body string) registry.Registered {
		read, _ := registry.Parse(body) // it was valid when it was saved
		return read
	})}
}

func (k *contractKind) idOf(_ rules.Caller, name string) (string, error) {
	return contractDocumentID(name), nil
}

func (k *contractKind) prepare(ctx context.Context, caller rules.Caller, contents []rules.Content) []prepared {
	return lists.Map(contents, func(content rules.Content) prepared {
		read, err := registry.Parse(content.Body)
		if err != nil {
			return prepared{Content: content, err: err}
		}
		return k.prepareOne(ctx, caller, read)
	})
}

// prepareOne lets a contract come before its table, except where only opening that table shows
// that the caller may read it.
func (k *contractKind) prepareOne(ctx context.Context, caller rules.Caller, read registry.Registered) prepared {
	content, err := read.Content()
	ready := prepared{content, read.Problems, cmp.Or(read.Problems.Err(), err)}
	for i := 0; i < len(content.Tables) && ready.err == nil; i++ {
		if ready.err = caller.Require(rules.MayAuthor, content.Tables[i].Scope()); ready.err == nil && k.readsAsUser {
			_, ready.err = k.tables.read(ctx, caller, content.Tables[i])
		}
	}
	return ready
}

// mayMove allows any table, since the mapping is reviewed with the rest.
func (k *contractKind) mayMove(context.Context, rules.Version, rules.TableName) error { return nil }

func (k *contractKind) frozen(d rules.Document) error {
	if d.Source == rules.SourceFolder && k.hasFolder {
		_, settings := registry.Split(d.Current.Body)
		return rules.Errorf(rules.ErrConflict, "This contract is kept in the file %s, and is reviewed there. Change that file, and the studio follows.", settings.File)
	}
	return nil
}

func (k *contractKind) assess(live, after rules.Version) rules.Assessment {
	if after.Retires {
		read := k.Read(live)
		removal := contract.NewChange(contract.ContractRemoved, "the contract is retired, and nothing is promised any more")
		return rules.Assessment{Changes: []rules.Change{removal}, Consumers: read.Consumers, NeedsAcknowledgement: read.Format == contract.DBT}
	}
	return registry.Assess(k.Read(live), k.Read(after))
}

// fields has a field for each setting and each clause, so that any of them can be commented on.
func (k *contractKind) fields(version rules.Version) (fields []rules.FieldChange) {
	add := func(key, label, text string) {
		if text != "" {
			fields = append(fields, rules.FieldChange{Key: key, Label: label, After: text})
		}
	}
	read := k.Read(version)
	add("version", "Version", read.Version)
	add("owner", "Owner", read.Owner)
	add("consumers", "Consumers", strings.Join(read.Consumers, ", "))
	add("description", "Description", read.Description)
	if read.Settings.WarnOnly {
		add("warn_only", "Alerts", "None: it is only observed")
	}
	for _, mapping := range read.Settings.Tables {
		add("table."+mapping.Name, "Table "+mapping.Name, mapping.Table.String())
	}
	for _, table := range read.Tables {
		prefix := ""
		if len(read.Tables) > 1 {
			prefix = table.Name + "."
		}
		table.Walk(func(path contract.Path, column contract.Column) {
			add("column."+table.Name+"."+path.String(), "Type of "+prefix+path.String(), cmp.Or(column.Type.String(), "any type"))
		})
		for _, clause := range table.Clauses {
			if _, isShape := clause.Promise.(contract.Shape); !isShape && !clause.IsDescriptive() {
				promise := clause.Sentence().String()
				if clause.Criticality == rules.CriticalityWarn {
					promise += " (a warning)"
				}
				add("clause."+table.Name+"."+clause.Name, prefix+cmp.Or(clause.On.String(), "all rows"), promise)
			}
		}
	}
	return fields
}

// mappedOpener finds tables by the names that a contract has for them.
func mappedOpener(read registry.Registered, open warehouse.Opener) warehouse.Opener {
	return func(ctx context.Context, name string) (warehouse.Table, error) {
		table := read.TableFor(name)
		if table.IsZero() {
			return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "the table %s is not mapped to one of the studio's: edit the contract, and choose one", name)
		}
		return open(ctx, table.String())
	}
}

func contractRequest(read registry.Registered, promised contract.Table, table warehouse.Table, open warehouse.Opener) runner.ContractRequest {
	return runner.ContractRequest{Request: runner.Request{Table: table, Open: mappedOpener(read, open), Examples: exampleRows}, Promised: promised, SQL: read.SQL}
}

func (k *contractKind) suites(live rules.Document) []rules.Suite {
	_, settings := registry.Split(live.Approved.Body)
	var suites []rules.Suite
	for _, label := range live.Approved.Labels {
		if label.Key == registry.LabelTable { // Its own tables come first, in this order.
			suites = append(suites, rules.Suite{Table: live.Approved.Tables[len(suites)], Owner: live.Approved.Owner, WarnOnly: settings.WarnOnly})
		}
	}
	for i := range suites {
		suites[i].Labels = []rules.Label{
			{Key: labelContract, Value: registry.Label(live.Approved.Labels, registry.LabelID)},
			{Key: labelContractVersion, Value: registry.Label(live.Approved.Labels, registry.LabelVersion)},
			{Key: labelContractTable, Value: settings.Tables[i].Name},
		}
	}
	return suites
}

// The labels of a contract's runs, and of the rules that are made of it.
const (
	labelContract        = "contract_id"
	labelContractVersion = "contract_version"
	labelContractTable   = "contract_table"
)

func (k *contractKind) clauses(ctx context.Context, live rules.Document, table warehouse.Table, open warehouse.Opener) ([]clause, error) {
	read := k.Read(live.Approved)
	promised, ok := read.Promised(table.Name)
	if !ok {
		return nil, errNothingLive
	}
	checks, err := k.tables.runner.PlanContract(ctx, contractRequest(read, promised, table, open))
	return lists.Map(checks, func(c runner.ContractCheck) clause {
		return clause{
			Clause: rules.Clause{Key: c.Name, Title: c.Name, Dimension: c.Dimension, Sentence: c.Sentence()},
			Rule:   read.Located(c.Rule), Judged: c.Judged, SQL: c.SQL, Settle: c.Settle,
		}
	}), err
}
