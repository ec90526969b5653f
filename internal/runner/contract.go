package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
)

// ContractRequest says which table of a contract to judge. Its Request has no Rules.
type ContractRequest struct {
	Request
	Promised contract.Table
	// SQL is the dialect of the contract's queries, if it names one.
	SQL rules.Dialect
}

// ContractCheck is one clause that promises something: a rule for the table's scan, or its verdict.
type ContractCheck struct {
	contract.Clause
	// Index is the clause's place in its table.
	Index int
	Rule  rules.Rule
	// Settle completes the verdict that the scan gives on Rule.
	Settle func(*rules.CheckResult)
	Judged *rules.CheckResult
	// SQL is the statement that Judged came from, if any.
	SQL string
}

// measuresAtOnce bounds the statements that one table's measures and queries run together.
const measuresAtOnce = 4

// PlanContract judges the clauses that are about a table as a whole, and makes rules of the others.
func (r *Runner) PlanContract(ctx context.Context, request ContractRequest) ([]ContractCheck, error) {
	var checks []ContractCheck
	for i, clause := range request.Promised.Clauses {
		if !clause.IsDescriptive() {
			checks = append(checks, ContractCheck{Clause: clause, Index: i})
		}
	}
	group, measuring := errgroup.WithContext(ctx)
	group.SetLimit(measuresAtOnce)
	live, missing := request.Table.Table, map[string]bool{}
	for i := range checks {
		c := &checks[i]
		verdict := c.NewCheck(c.Index)
		c.Judged = &verdict
		shape, isShape := c.Promise.(contract.Shape)
		switch rule, isRule := c.RowRule(live); {
		case verdict.Status == rules.NotEvaluated:
		case isShape && !shape.TypesOnly:
			judgeShape(c.Judged, shape, live)
			missing[c.On.String()] = len(c.On) > 0 && verdict.Status == rules.Failed && !shape.Columns[0].Type.IsSet()
			group.Go(func() error { return r.judgeFit(measuring, request, c, shape) })
		case len(c.On) > 0 && (missing[c.On.String()] || !hasColumn(live, c.On[0])):
			verdict.Status, verdict.Reason = rules.NotEvaluated, "the table has no column "+c.On[0]
		case isShape:
			judgeShape(c.Judged, shape, live)
			group.Go(func() error { return r.judgeFit(measuring, request, c, shape) })
		case isRule:
			c.Rule, c.Judged = check.Normalize(rule, live), nil
			c.Settle = func(verdict *rules.CheckResult) { r.settle(ctx, request, c.Clause, verdict) }
		default:
			group.Go(func() error { return r.judgeValue(measuring, request, c) })
		}
	}
	return checks, group.Wait()
}

// settle applies a clause's limit. Formats that count NULLs as repeats report the repeated values
// too, and not only their rows.
func (r *Runner) settle(ctx context.Context, request ContractRequest, clause contract.Clause, verdict *rules.CheckResult) {
	clause.JudgeCount(verdict)
	if unique, _ := clause.Promise.(contract.Unique); unique.NullsRepeat && verdict.Status == rules.Failed {
		clause.Limit = &contract.Limit{Assertion: contract.IsZero()}
		counted := ContractCheck{Clause: clause, Judged: &rules.CheckResult{}}
		if r.judgeValue(ctx, request, &counted) == nil && counted.Judged.Status == rules.Failed {
			verdict.Reason = counted.Judged.Reason
		}
	}
}

func hasColumn(table rules.Table, name string) bool {
	_, found := table.Column(name)
	return found
}

func judgeShape(verdict *rules.CheckResult, shape contract.Shape, live rules.Table) {
	verdict.Status, verdict.Differences = rules.Passed, shape.Differences(live)
	if len(verdict.Differences) > 0 {
		verdict.Status, verdict.Reason = rules.Failed, check.DescribeDifferences(verdict.Differences)
	} else if undecided := shape.Undecided(live); len(undecided) > 0 {
		verdict.Status, verdict.Reason = rules.NotEvaluated, fmt.Sprintf("the declared type of %s is not known, and the engine reads it as text", strings.Join(undecided, ", "))
	}
}

// RunContract judges every clause of one table, on all of its rows. The result's checks are in the
// order of the clauses, whose indexes are their Rule.
func (r *Runner) RunContract(ctx context.Context, request ContractRequest) (rules.Result, rules.Rows, error) {
	checks, err := r.PlanContract(ctx, request)
	if err != nil {
		return rules.Result{}, rules.Rows{}, err
	}
	scan := request.Request
	scan.Sample, scan.Normalized, scan.Open = 0, true, request.Opener()
	var scanned []int
	for i, c := range checks {
		if c.Judged == nil {
			scan.Rules, scanned = append(scan.Rules, c.Rule), append(scanned, i)
		}
	}
	result, examples, err := r.Run(ctx, scan)
	if err != nil {
		return result, examples, err
	}
	for _, verdict := range result.Checks {
		c := &checks[scanned[verdict.Rule]]
		verdict.Rule = c.Index
		c.Settle(&verdict)
		c.Judged = &verdict
	}
	result.Checks = make([]rules.CheckResult, len(checks))
	for i, c := range checks {
		result.Checks[i] = *c.Judged
	}
	for i := range examples.Rows {
		failures := slices.Clone(examples.Rows[i].Failures)
		for j := range failures {
			failures[j].Check = scanned[failures[j].Check]
		}
		examples.Rows[i].Failures = failures
	}
	return result, examples, nil
}
