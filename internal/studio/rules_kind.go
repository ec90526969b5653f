package studio

import (
	"cmp"
	"context"
	"errors"

	lru "github.com/hashicorp/golang-lru/v2"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/store"
)

// maxRuleBytes bounds one rule's YAML. A list of 20,000 allowed values fits.
const maxRuleBytes = 1 << 20

// exampleRows is how many failing rows a preview, a run or an impact shows.
const exampleRows = 25

// ruleKind plugs rules into the lifecycle.
type ruleKind struct {
	state  *store.State
	tables *Tables
	runner *runner.Runner
	parse  func(rules.Version) parsedRule
}

type parsedRule struct {
	rule     rules.Rule
	sentence rules.Sentence
}

func newRuleKind(state *store.State, tables *Tables) *ruleKind {
	return &ruleKind{state, tables, tables.runner, byVersion(4096, func(body string) parsedRule {
		rule, _ := dqx.ParseRule(body) // it was written by prepare; anything else is not evaluated
		return parsedRule{rule, check.Sentence(rule)}
	})}
}

func (k *ruleKind) prepare(ctx context.Context, caller rules.Caller, contents []rules.Content) []prepared {
	changes := make([]RuleChange, len(contents))
	for i, content := range contents {
		changes[i].Table = content.Table
		changes[i].Rule, _ = dqx.ParseRule(content.Body) // what is no rule fails validation
	}
	return k.prepareChanges(ctx, caller, changes)
}

func (k *ruleKind) prepareChanges(ctx context.Context, caller rules.Caller, changes []RuleChange) []prepared {
	all := make([]prepared, len(changes))
	byTable := map[rules.TableName][]int{}
	for i, change := range changes {
		byTable[change.Table] = append(byTable[change.Table], i)
	}
	for name, indexes := range byTable {
		list := make([]rules.Rule, len(indexes))
		for j, i := range indexes {
			list[j] = changes[i].Rule
		}
		for j, ready := range k.prepareRules(ctx, caller, name, list) {
			all[indexes[j]] = ready
		}
	}
	return all
}

// prepareRules validates rules on one table. Their problems keep the lines that the rules came with.
func (k *ruleKind) prepareRules(ctx context.Context, caller rules.Caller, name rules.TableName, list []rules.Rule) []prepared {
	all := make([]prepared, len(list))
	request, err := k.request(ctx, caller, name, list, extent{})
	if err != nil {
		for i := range all {
			all[i] = prepared{rules.Content{Table: name}, rules.ProblemsOf(err), err}
		}
		return all
	}
	if !name.IsCrossTable() {
		name = request.Table.Name // as the engine spells it
	}
	request.Open = remembering(request.Open)
	for i, problems := range k.runner.Validate(ctx, request) {
		for j, problem := range problems {
			problems[j].Line = cmp.Or(problem.Line, list[i].LineOf(problem.Field))
		}
		ready := prepared{problems: problems, err: problems.WithoutLines().Err()}
		named, err := namedTables(ctx, name, request.Rules[i], request.Open)
		ready.Content = describeRule(name, check.Normalize(list[i], request.Table.Table), named)
		ready.Columns = columnsRead(name, check.Normalize(request.Rules[i], request.Table.Table), named)
		if len(ready.Body) > maxRuleBytes {
			err = rules.Errorf(rules.ErrTooLarge, "A rule may hold at most %d MiB. Keep a long list in a table, and check against that.", maxRuleBytes>>20)
		}
		if err != nil {
			ready.problems, ready.err = rules.ProblemsOf(err), err
		}
		all[i] = ready
	}
	return all
}

// remembering opens each name once, however many rules of a batch give it.
func remembering(open warehouse.Opener) warehouse.Opener {
	type opened struct {
		table warehouse.Table
		err   error
	}
	seen, _ := lru.New[string, opened](256) // fails only for a size below 1
	return func(ctx context.Context, name string) (warehouse.Table, error) {
		known, ok := seen.Get(name)
		if !ok {
			known.table, known.err = open(ctx, name)
			seen.Add(name, known)
		}
		return known.table, known.err
	}
}

// namedTables lists a rule's own table and those of its references that exist. It fails if the
// caller may not read one.
func namedTables(ctx context.Context, home rules.TableName, rule rules.Rule, open warehouse.Opener) (rules.NamedTables, error) {
	var named rules.NamedTables
	if !home.IsCrossTable() {
		named = append(named, home)
	}
	for _, name := range check.Tables(rule) {
		table, err := open(ctx, name)
		if errors.Is(err, rules.ErrNotFound) {
			continue // validation decides whether the pipeline may supply it
		} else if err != nil {
			return nil, err
		}
		named = named.With(table.Name)
	}
	return named, nil
}

func (k *ruleKind) mayMove(ctx context.Context, live rules.Version, to rules.TableName) error {
	if live.Table.IsCrossTable() && to.IsCrossTable() || errors.Is(k.tables.mustExist(ctx, live.Table), rules.ErrNotFound) {
		return nil
	}
	return rules.InvalidField("table_fqn", "“%s” is live on %s, which still exists. Write a new rule for %s, and retire this one.", live.Title, live.Table, to)
}

// inForce is the rule that a version puts in service: none for a retirement, or for no version.
func (k *ruleKind) inForce(version rules.Version) []rules.Rule {
	if !version.InForce() {
		return nil
	}
	return []rules.Rule{k.parse(version).rule}
}

func (k *ruleKind) impact(ctx context.Context, caller rules.Caller, before, after rules.Version, extent extent) (rules.Impact, error) {
	request, err := k.request(ctx, caller, after.Table, k.inForce(before), extent)
	if err != nil {
		return rules.Impact{}, err
	}
	request.Normalized = true
	proposed, err := k.asRun(ctx, after.Table, request.Table.Table, k.inForce(after))
	if err != nil {
		return rules.Impact{}, err
	}
	return k.runner.Compare(ctx, request, proposed)
}

// request is a run of rules with the caller's own rights.
func (k *ruleKind) request(ctx context.Context, caller rules.Caller, name rules.TableName, list []rules.Rule, extent extent) (runner.Request, error) {
	table, err := k.tables.read(ctx, caller, name)
	if err == nil {
		list, err = k.asRun(ctx, name, table.Table, list)
	}
	return runner.Request{
		Table: table, Rules: list, Open: k.tables.openerFor(caller, name),
		Sample: extent.sample, Examples: exampleRows, Progress: extent.progress,
	}, err
}

// asRun returns rules as they are run here: named, and with the settings' values for their variables.
func (k *ruleKind) asRun(ctx context.Context, name rules.TableName, table rules.Table, list []rules.Rule) ([]rules.Rule, error) {
	settings, err := k.state.Settings(ctx)
	ready := make([]rules.Rule, len(list))
	for i, rule := range list {
		if substituted := dqx.Substitute(rule, settings.Variables); len(settings.Variables) > 0 && !substituted.Equal(rule.Value) {
			rule = check.Normalize(substituted, table)
		}
		ready[i] = check.NamedAfter(name, rule)
	}
	return ready, err
}
