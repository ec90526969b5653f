package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/plan"
	"dqstudio/rules/sqlexpr"
)

// job is one request on its way to a result.
type job struct {
	*Runner
	Request
	ctx      context.Context
	progress progress

	// problems has an entry for each rule; the other two for each check, in the result's order.
	problems []rules.Problems
	checks   []check.Check
	verdicts []rules.CheckResult
	// parts starts with the table's own, if there is a table.
	parts []*part
	// opened holds the tables that rules have named, by that name.
	opened map[string]warehouse.Table
	// borrowed holds the other tables' columns whose values rules add to each of ours, by its name in lower case.
	borrowed map[string][]rules.Origin
	sample   *rules.Sample
	// err is a failure that is no rule's fault.
	err error
}

// part is some rows and the checks that judge them: a table, or what a cross-table query returns.
type part struct {
	plan.Plan
	engine warehouse.Engine
	steps  []*plan.Step
	// position gives each step's place among the job's checks.
	position map[*plan.Step]int
	// returned marks the rows of a cross-table query, all of which are violations.
	returned bool
}

// prepare compiles the rules. It opens tables but reads no rows.
func (r *Runner) prepare(ctx context.Context, request Request) *job {
	j := &job{Runner: r, Request: request, ctx: ctx, progress: progress{report: request.Progress}, opened: map[string]warehouse.Table{}, verdicts: []rules.CheckResult{}}
	j.borrowed = map[string][]rules.Origin{}
	if request.Table.Engine != nil {
		j.parts = []*part{j.newPart(request.Table.Engine)}
	}
	size := 0
	for i, written := range request.Rules {
		if size += check.Size(written); size > check.MaxSize || len(j.checks)+max(1, len(written.ForEachColumn().Items)) > check.MaxChecks {
			j.err = rules.Errorf(rules.ErrTooLarge, "a run may have at most %d checks, whose arguments hold %d values in all", check.MaxChecks, check.MaxSize)
			j.problems = append(j.problems, rules.ProblemsOf(j.err))
			continue
		}
		var problems rules.Problems
		checks := check.Expand(written)
		normalized := checks
		if !request.Normalized {
			normalized = check.Expand(check.Normalize(written, request.Table.Table))
		}
		for k, c := range checks {
			j.checks = append(j.checks, c)
			j.verdicts = append(j.verdicts, rules.CheckResult{Name: c.Name(), Function: c.Rule.Function(), Criticality: c.Rule.Criticality(), Rule: i})
			if found := j.add(normalized[k]); len(found) > 0 {
				j.refuse(len(j.checks)-1, found)
				problems = append(problems, found...)
			}
		}
		j.problems = append(j.problems, check.Locate(written, problems))
	}
	return j
}

func (j *job) newPart(engine warehouse.Engine) *part {
	p := &part{engine: engine, position: map[*plan.Step]int{}}
	p.Plan = plan.Plan{Dialect: engine.Dialect(), Table: planned(j.Table), Now: j.now().UTC(),
		Open: func(name string) (plan.Table, error) {
			table, err := j.open(name)
			if err == nil && table.Engine != engine {
				err = &sqlexpr.Error{Kind: sqlexpr.Unsupported, Message: name + " is in another source, and a rule can only read the tables of one"}
			}
			return planned(table), err
		}}
	return p
}

func planned(t warehouse.Table) plan.Table { return plan.Table{Table: t.Table, Relation: t.Relation} }

// open opens each table once, so that all rules see the same version of it.
func (j *job) open(name string) (warehouse.Table, error) {
	if table, ok := j.opened[name]; ok {
		return table, nil
	}
	if j.Open == nil {
		return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "there is no table %s", name)
	}
	table, err := j.Open(j.ctx, name)
	if _, forUsers := errors.AsType[*rules.Error](err); err != nil && (!forUsers || errors.Is(err, rules.ErrBusy) || errors.Is(err, rules.ErrConflict)) {
		j.err = cmp.Or(j.err, err)
		err = rules.Errorf(rules.ErrInvalid, "the table %s could not be opened", name)
	} else if err == nil {
		j.opened[name] = table
	}
	return table, err
}

// add compiles the newest check into the part that it belongs to.
func (j *job) add(c check.Check) rules.Problems {
	if problems := c.Validate(); len(problems) > 0 {
		return problems
	}
	if check.IsCrossTable(c.Rule) || j.Table.Engine == nil {
		return j.addCrossTable(c)
	}
	return j.addStep(j.parts[0], c)
}

func (j *job) addStep(p *part, c check.Check) rules.Problems {
	step, problems := p.Step(c)
	if len(problems) == 0 {
		p.steps, p.position[step] = append(p.steps, step), len(j.checks)-1
		j.traceAdded(step)
	}
	return problems
}

func (j *job) addCrossTable(c check.Check) rules.Problems {
	if c.Rule.Function() != "sql_query" {
		return rules.Problems{{Field: "function", Message: "a cross-table rule must be a sql_query"}}
	}
	query, everyRow, err := c.Violations()
	var p *part
	if err == nil {
		p, err = j.partReturning(query)
	}
	if err != nil {
		return rules.Problems{check.Problem("arguments.query", err)}
	}
	problems := j.addStep(p, everyRow)
	if len(problems) == 0 {
		j.parts = append(j.parts, p)
		j.traceReturned(p, c.Rule, query)
	}
	return problems
}

// partReturning plans a query on the engine of the request's table, or else of its own first table.
func (j *job) partReturning(query *sqlexpr.Query) (p *part, err error) {
	first := j.Table
	if first.Engine == nil {
		named := sqlexpr.Tables(query)
		if len(named) == 0 {
			return nil, rules.Errorf(rules.ErrInvalid, "the query must read at least one table")
		}
		if first, err = j.open(named[0].Name()); err != nil {
			return nil, err
		}
	}
	p = j.newPart(first.Engine)
	p.returned = true
	p.Plan, err = p.Returned(query)
	return p, err
}

// refuse records why a check is not evaluated. Only what the pipeline could still evaluate may be
// left to it: a missing column would stop it too.
func (j *job) refuse(position int, problems rules.Problems) {
	reasons := make([]string, len(problems))
	for i, problem := range problems {
		if problem.Field == "function" || problem.Warning {
			problem.Field = ""
		}
		reasons[i] = problem.String()
	}
	verdict := &j.verdicts[position]
	verdict.Status, verdict.Reason = rules.NotEvaluated, strings.Join(reasons, "; ")
	verdict.PipelineOnly = j.checks[position].Rule.PipelineOnly() && len(problems.Blocking()) == 0
}
