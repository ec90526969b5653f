package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
	"dqstudio/rules/sqlexpr"
)

// Profile measures a table's columns inside its engine.
func (r *Runner) Profile(ctx context.Context, t warehouse.Table, options rules.ProfileOptions) (rules.Profile, error) {
	return profile.Take(profile.Source{
		Table: t.Table, Dialect: t.Engine.Dialect(), Relation: t.Relation, Scope: sqlexpr.Scope{Now: time.Now().UTC()},
		Query: func(statement string, each func(func(...any) error) error) error {
			return t.Engine.Query(ctx, statement, func(row warehouse.Scanner) error { return each(row.Scan) })
		},
	}, options)
}

// Suggest returns the rules that a profile of a table points to and a dry run bears out. Foreign
// keys may point to the neighbours, which open finds by name.
func (r *Runner) Suggest(ctx context.Context, t warehouse.Table, p rules.Profile, neighbours []profile.Neighbour, open warehouse.Opener) ([]rules.Candidate, error) {
	guesses := profile.Guesses(t.Table, p, neighbours)
	if len(guesses) == 0 {
		return nil, nil
	}
	var failure error
	guesses = slices.DeleteFunc(guesses, func(guess profile.Guess) bool {
		if guess.Reference == "" {
			return false
		}
		isKey, err := r.isKey(ctx, open, guess.Reference, guess.ReferenceColumn)
		if _, known := errors.AsType[*rules.Error](err); err != nil && !known {
			failure = err
		}
		return !isKey
	})
	if failure != nil {
		return nil, failure
	}
	request := Request{Table: t, Open: open, Rules: lists.Map(guesses, func(guess profile.Guess) rules.Rule { return guess.Rule })}
	if p.Sample != nil && p.Options.Filter == "" {
		request.Sample = p.Sample.Rows
	}
	result, _, err := r.Run(ctx, request)
	return profile.Confirm(t.Name, guesses, result), err
}

// isKey reports whether next to no value of another table's column repeats.
func (r *Runner) isKey(ctx context.Context, open warehouse.Opener, name, column string) (bool, error) {
	table, err := open(ctx, name)
	if err != nil {
		return false, err
	}
	result, _, err := r.Run(ctx, Request{Table: table, Rules: []rules.Rule{rules.NewRule("is_unique", rules.Field{Key: "columns", Value: rules.Texts(column)})}})
	if err != nil {
		return false, err
	}
	verdict := result.Checks[0]
	return verdict.CheckedRows > 50*verdict.FailedRows, nil
}

// GlanceRows is enough rows to learn which values a column usually has.
const GlanceRows = 50_000

// Glance profiles a sample of a table, for reading a description of it.
func (r *Runner) Glance(ctx context.Context, t warehouse.Table) (rules.Profile, error) {
	return r.Profile(ctx, t, rules.ProfileOptions{Sample: GlanceRows})
}

// Try gives candidates the results of a dry run. The request has their rules, in their order.
func (r *Runner) Try(ctx context.Context, request Request, candidates []rules.Candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	request.Examples = 0
	result, _, err := r.Run(ctx, request)
	for _, verdict := range result.Checks {
		candidate := &candidates[verdict.Rule]
		if len(check.Tables(candidate.Rule)) > 0 {
			verdict.Detail = "" // it could quote a table that another reader of these candidates may not see
		}
		candidate.Checks, candidate.Sample = append(candidate.Checks, verdict), result.Sample
		candidate.Optional = candidate.Optional || verdict.Status == rules.NotEvaluated
	}
	return err
}
