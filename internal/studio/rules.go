package studio

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Rules writes, lists, tries, imports and exports rules. Reviews takes them from there.
type Rules struct {
	*ruleKind
	reviews *Reviews
	runs    *Runs
	// surveys holds a survey by its scopes.
	surveys sync.Map
}

// RuleChange is a new version of the Target or, when that is zero, a new rule.
type RuleChange struct {
	Target
	Table rules.TableName
	Rule  rules.Rule
}

// Save stores changes as drafts, or submits them too. If any is refused, none is stored.
func (r *Rules) Save(ctx context.Context, caller rules.Caller, changes []RuleChange, source rules.Source, submission Submission) ([]Attempt, error) {
	proposals := make([]proposal, len(changes))
	for i, ready := range r.prepareChanges(ctx, caller, changes) {
		target := changes[i].Target
		if target.ID == "" {
			target = Target{ID: rules.NewID()}
		} else if target.Seen < 1 {
			return nil, errNoVersion
		}
		proposals[i] = proposal{target, ready, submission, source}
	}
	return r.reviews.propose(ctx, caller, rules.KindRule, proposals)
}

// Inspect says what is wrong with changes to one table's rules, and warns of true duplicates.
func (r *Rules) Inspect(ctx context.Context, caller rules.Caller, table rules.TableName, changes []RuleChange) ([]rules.Problems, error) {
	all := r.prepareChanges(ctx, caller, changes)
	identities, edited := make([]string, len(changes)), map[string]bool{}
	for i, change := range changes {
		identities[i], edited[change.ID] = all[i].Identity, true
	}
	filter := rules.DocumentFilter{Table: table}
	if table.IsCrossTable() {
		filter = rules.DocumentFilter{CrossTable: true}
	}
	twins, err := r.state.Twins(ctx, ruleQuery(caller, rules.MayView, filter), identities)
	titles := titlesByIdentity(slices.DeleteFunc(twins, func(d rules.Document) bool { return edited[d.ID] }))
	problems := make([]rules.Problems, len(changes))
	for i, ready := range all {
		problems[i] = append(ready.problems, titles.warnOf(ready)...)
	}
	return problems, err
}

// titles names the rule that has each identity.
type titles map[string]string

func titlesByIdentity(documents []rules.Document) titles {
	found := titles{}
	for _, d := range documents {
		if !d.Current.Retires {
			found[d.Current.Identity] = d.Current.Title
		}
	}
	return found
}

// warnOf looks a valid rule up, and adds it if it is the first of its identity.
func (t titles) warnOf(ready prepared) rules.Problems {
	if title, found := t[ready.Identity]; found && ready.err == nil {
		return rules.Problems{{Warning: true, Message: fmt.Sprintf("This is a duplicate: the rule “%s” already makes the same check on the same rows.", title)}}
	} else if ready.err == nil {
		t[ready.Identity] = ready.Title
	}
	return nil
}

func ruleQuery(caller rules.Caller, permission rules.Permission, filter rules.DocumentFilter) store.DocumentQuery {
	return store.DocumentQuery{Kind: rules.KindRule, Scopes: caller.Scopes(permission), DocumentFilter: filter}
}

// Summarize reads a rule's current version.
func (r *Rules) Summarize(d rules.Document) rules.RuleSummary {
	summary := r.SummarizeVersion(d, d.Current)
	if live, ok := d.Live(); ok && d.IsOpen() && !slices.Equal(r.parse(live).sentence, summary.Sentence) {
		summary.LiveSentence = r.parse(live).sentence
	}
	return summary
}

// SummarizeVersion reads any version of a rule.
func (r *Rules) SummarizeVersion(d rules.Document, version rules.Version) rules.RuleSummary {
	parsed := r.parse(version)
	_, known := check.Lookup(parsed.rule.Function())
	return rules.RuleSummary{Document: d, Rule: parsed.rule, Sentence: parsed.sentence, Dimension: check.Dimension(parsed.rule), Unknown: !known}
}

// ByID returns the given rules, or the error of the first that the caller cannot see.
func (r *Rules) ByID(ctx context.Context, caller rules.Caller, ids []string) ([]rules.RuleSummary, error) {
	targets := make([]Target, len(ids))
	for i, id := range ids {
		targets[i].ID = id
	}
	attempts, err := r.reviews.load(ctx, caller, targets)
	if err != nil {
		return nil, err
	}
	summaries := make([]rules.RuleSummary, len(attempts))
	for i, attempt := range attempts {
		if attempt.Err != nil {
			return nil, attempt.Err
		} else if attempt.Kind != rules.KindRule {
			return nil, errNoSuch(rules.KindRule)
		}
		summaries[i] = r.Summarize(attempt.Document)
	}
	return summaries, nil
}

// List returns a page of the rules that the caller may see.
func (r *Rules) List(ctx context.Context, caller rules.Caller, filter rules.DocumentFilter) (rules.Page[rules.RuleSummary], error) {
	return r.list(ctx, ruleQuery(caller, rules.MayView, filter))
}

func (r *Rules) list(ctx context.Context, query store.DocumentQuery) (rules.Page[rules.RuleSummary], error) {
	page, err := r.state.Documents(ctx, query)
	return rules.Page[rules.RuleSummary]{Items: lists.Map(page.Items, r.Summarize), Next: page.Next}, err
}
