package profile

import (
	"cmp"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/sqlexpr"
)

// The shares of rows that may break a rule.
const (
	// strays is the most for a rule that is advised, and allStrays for all of those together.
	strays, allStrays = 0.002, 0.003
	// doubtful is the most for a rule that is offered at all.
	doubtful = 0.02
)

// fewestRows is how many values it takes to say anything about their range or their pattern.
const fewestRows = 20

// Guess is a rule that a profile points to. A dry run then confirms or refutes it.
type Guess struct {
	Rule   rules.Rule
	Reason string
	// Optional marks a rule that is worth offering, but may not hold on tomorrow's data.
	Optional bool
	// Strict refutes the guess if any row breaks it: nothing else says that such a row is a fault.
	Strict bool
	// Format marks a guess at what the values are. Once that is confirmed, looser guesses would only
	// make room for the faults. Certain adds that whatever breaks it is a fault, so it is advised anyway.
	Format, Certain bool
	// Group is shared by guesses of which only the first to be confirmed is wanted.
	Group string
	// Reference is the other table of a foreign key, and the column that must be unique there.
	Reference, ReferenceColumn string
	// order holds the earlier and the later of two columns.
	order [2]string
}

// Neighbour is a table that a foreign key might point to.
type Neighbour struct {
	// Name is what a rule calls it.
	Name  string
	Table rules.Table
}

// Guesses returns the rules that a profile of a table points to, column by column.
func Guesses(table rules.Table, p rules.Profile, neighbours []Neighbour) (guesses []Guess) {
	if p.Rows == 0 {
		return nil
	}
	for _, c := range p.Columns {
		guesses = slices.Concat(guesses, presence(c), key(table, c), references(table, c, neighbours), values(c, p))
	}
	guesses = slices.Concat(guesses, compositeKeys(p), orders(p), schema(table, p))
	for i, guess := range guesses {
		if p.Options.Filter != "" && guess.Rule.Function() != "has_valid_schema" {
			guess.Rule = guess.Rule.WithKey("filter", rules.Text(p.Options.Filter))
		}
		guesses[i].Rule = check.Normalize(guess.Rule, table)
	}
	return guesses
}

func values(c rules.ColumnProfile, p rules.Profile) []Guess {
	switch {
	case c.Text != nil:
		return slices.Concat(formats(c), valueList(c), patterns(c))
	case c.Spread == nil:
		return nil
	case c.Family() == rules.FamilyTime:
		return timeLimits(c, p.TakenAt)
	}
	return slices.Concat(valueList(c), numberLimits(c))
}

// Confirm keeps the guesses that a dry run of them bears out. It advises those that few rows break,
// so that together they flag next to none of the good rows.
func Confirm(table rules.TableName, guesses []Guess, result rules.Result) (candidates []rules.Candidate) {
	var kept []Guess
	settled := map[string]bool{}
	for _, verdict := range result.Checks {
		guess, broken := guesses[verdict.Rule], share(verdict.FailedRows, verdict.CheckedRows)
		if verdict.Status == rules.NotEvaluated || broken > doubtful || guess.Strict && broken > 0 || settled[guess.Group] {
			continue
		}
		optional := guess.Optional || broken > strays && !guess.Certain
		if guess.Group != "" && (!optional || guess.Format) {
			settled[guess.Group] = true
		}
		kept = append(kept, guess)
		candidates = append(candidates, rules.Candidate{
			Table: table, Rule: guess.Rule, Reason: guess.Reason, Optional: optional, Checks: []rules.CheckResult{verdict}, Sample: result.Sample,
		})
	}
	for i := len(kept) - 1; i >= 0; i-- {
		if isImplied(kept, i) {
			kept, candidates = slices.Delete(kept, i, i+1), slices.Delete(candidates, i, i+1)
		}
	}
	spendAllowance(kept, candidates)
	return candidates
}

// spendAllowance makes the most broken rules optional, until the rest are within allStrays.
func spendAllowance(guesses []Guess, candidates []rules.Candidate) {
	var advised []*rules.Candidate
	for i := range candidates {
		if !candidates[i].Optional && !guesses[i].Certain {
			advised = append(advised, &candidates[i])
		}
	}
	slices.SortStableFunc(advised, func(a, b *rules.Candidate) int { return cmp.Compare(a.Checks[0].FailedRows, b.Checks[0].FailedRows) })
	spent := 0.0
	for _, candidate := range advised {
		spent += share(candidate.Checks[0].FailedRows, candidate.Checks[0].CheckedRows)
		candidate.Optional = spent > allStrays
	}
}

// on makes a rule about one column.
func on(c rules.ColumnProfile, function string, arguments ...rules.Field) rules.Rule {
	return rules.NewRule(function, append([]rules.Field{argument("column", rules.Text(c.Name))}, arguments...)...)
}

func argument(name string, value rules.Value) rules.Field {
	return rules.Field{Key: name, Value: value}
}

func sqlOf(c rules.ColumnProfile) string { return sqlexpr.Format(sqlexpr.Column(c.Path...)) }

func presence(c rules.ColumnProfile) []Guess {
	trimmed := argument("trim_strings", rules.Bool(true))
	absent, rule := c.Nulls, on(c, "is_not_null")
	if c.Text != nil && share(c.Text.Blanks, c.Rows()) <= doubtful {
		absent, rule = c.Nulls+c.Text.Blanks, on(c, "is_not_null_and_not_empty", trimmed)
	}
	var guesses []Guess
	if absent == 0 {
		return []Guess{{Rule: rule, Reason: fmt.Sprintf("All %s rows have a value.", counted(c.Rows()))}}
	} else if share(absent, c.Rows()) <= doubtful {
		guesses = []Guess{{Rule: rule, Group: "presence " + c.Name, Reason: fmt.Sprintf("All but %s of %s rows have a value.", counted(absent), counted(c.Rows()))}}
	}
	if c.Text != nil && c.Nulls > 0 && c.Text.Blanks == 0 {
		guesses = append(guesses, Guess{Rule: on(c, "is_not_empty", trimmed), Group: "presence " + c.Name, Reason: "Some values are missing, but none is blank."})
	}
	return guesses
}

// schema leaves out a text file's empty columns, whose type nothing shows yet.
func schema(table rules.Table, p rules.Profile) []Guess {
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(column rules.Column) bool {
		return !slices.ContainsFunc(p.Columns, func(c rules.ColumnProfile) bool {
			return c.Path[0] == column.Name && (c.Present > 0 || table.Reading == nil)
		})
	})
	if len(columns) == 0 {
		return nil
	}
	rule := rules.NewRule("has_valid_schema", argument("expected_schema", rules.Text(check.SchemaDDL(columns))))
	return []Guess{{
		Rule: rule.WithKey("criticality", rules.Text(string(rules.CriticalityWarn))), Strict: true,
		Reason: "It warns when one of today's columns goes or changes its type. New columns pass.",
	}}
}
