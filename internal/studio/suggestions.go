package studio

import (
	"context"
	"errors"
	"slices"

	"dqstudio/internal/assist"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
	"dqstudio/store"
)

// CandidatesPath serves the candidates that a run found.
const CandidatesPath = "/suggestions"

// Suggestions finds rules for people to choose from, and saves those that they choose.
type Suggestions struct {
	state    *store.State
	results  *store.Results
	tables   *Tables
	rules    *Rules
	runs     *Runs
	profiles *Profiles
	model    *assist.Model
}

// FromProfiles profiles tables in the background, and suggests rules from what it finds.
func (s *Suggestions) FromProfiles(ctx context.Context, caller rules.Caller, request ProfileRequest) (rules.Run, error) {
	if err := s.profiles.check(ctx, caller, &request); err != nil {
		return rules.Run{}, err
	}
	return s.startOnProfiles(ctx, caller, request.Tables, func(ctx context.Context, name rules.TableName) (rules.Profile, error) {
		return s.profiles.takePart(ctx, caller, name, request)
	})
}

// FromStoredProfile is FromProfiles for one that has been taken already.
func (s *Suggestions) FromStoredProfile(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	stored, err := s.profiles.unmasked(ctx, caller, id)
	if err != nil {
		return rules.Run{}, err
	}
	return s.startOnProfiles(ctx, caller, []rules.TableName{stored.Table}, func(context.Context, rules.TableName) (rules.Profile, error) { return stored, nil })
}

func (s *Suggestions) startOnProfiles(ctx context.Context, caller rules.Caller, names []rules.TableName, profileOf func(context.Context, rules.TableName) (rules.Profile, error)) (rules.Run, error) {
	return startTask(ctx, s.runs, caller, taskOn(names, "Studying", CandidatesPath), func(ctx context.Context, extent extent) (found rules.Suggestions, err error) {
		found.Source = rules.SourceProfiler
		found.Omissions, err = forEachTable(ctx, names, extent, func(ctx context.Context, name rules.TableName) error {
			taken, err := profileOf(ctx, name)
			if err != nil {
				return err
			}
			candidates, err := s.ForProfile(ctx, caller, taken)
			found.Candidates = append(found.Candidates, candidates...)
			return err
		})
		return found, err
	})
}

// ForProfile returns the rules that a profile points to and a dry run bears out. It waits for the
// engine, so call it in a task.
func (s *Suggestions) ForProfile(ctx context.Context, caller rules.Caller, p rules.Profile) ([]rules.Candidate, error) {
	const otherNeighbours = 8
	table, err := s.tables.read(ctx, caller, p.Table)
	if err != nil {
		return nil, err
	}
	neighbours := s.tables.neighbours(ctx, caller, table, func(other rules.TableName) bool { return profile.MayReference(table.Table, other) }, otherNeighbours)
	candidates, err := s.tables.runner.Suggest(ctx, table, p, neighbours, remembering(s.tables.openerFor(caller, table.Name)))
	mask := s.tables.masking.forAll(ctx)
	return withoutPersonalValues(mask, candidates), maskError(mask, err, table.Name)
}

// try gives candidates for one table the results of a dry run.
func (s *Suggestions) try(ctx context.Context, caller rules.Caller, candidates []rules.Candidate) error {
	if len(candidates) == 0 {
		return nil
	}
	list := lists.Map(candidates, func(c rules.Candidate) rules.Rule { return c.Rule })
	request, err := s.rules.request(ctx, caller, candidates[0].Table, list, extent{sample: DefaultProfileSample})
	if err != nil {
		return err
	}
	err = s.tables.runner.Try(ctx, request, candidates)
	mask := s.tables.masking.forAll(ctx)
	for _, candidate := range candidates {
		mask.Checks(candidate.Checks)
	}
	return maskError(mask, err, candidates[0].Table)
}

// Get returns a run that looked for rules and, once it has succeeded, what it found.
func (s *Suggestions) Get(ctx context.Context, caller rules.Caller, id string) (rules.Run, rules.Suggestions, error) {
	run, found, err := taskResult[rules.Suggestions](ctx, s.runs, caller, id)
	if err != nil {
		return run, found, err
	} else if run.ResultPath != CandidatesPath {
		return rules.Run{}, rules.Suggestions{}, rules.Errorf(rules.ErrNotFound, "There are no such suggestions.")
	}
	if run.Status != rules.RunSuccess {
		found, err = s.asked(ctx, id)
		return run, found, err
	}
	// The search may have gone through tables that they can no longer read.
	found.Candidates = slices.DeleteFunc(found.Candidates, func(c rules.Candidate) bool {
		return !c.Table.IsCrossTable() && !caller.Can(rules.MayRead, c.Table.Scope())
	})
	return run, found, s.markKnown(ctx, caller, found.Candidates)
}

// markKnown finds the candidates that their table has already, perhaps since a moment ago.
func (s *Suggestions) markKnown(ctx context.Context, caller rules.Caller, candidates []rules.Candidate) error {
	identities := lists.Map(candidates, func(c rules.Candidate) string { return check.Identity(c.Rule) })
	query := ruleQuery(caller, rules.MayView, rules.DocumentFilter{})
	if tables := slices.Compact(lists.Map(candidates, func(c rules.Candidate) rules.TableName { return c.Table })); len(tables) <= mostTables {
		query.TableKeys = lists.Map(tables, rules.TableName.Key)
	}
	twins, err := s.state.Twins(ctx, query, identities)
	known := map[[2]string]rules.Document{}
	for _, d := range twins {
		if !d.Current.Retires {
			known[[2]string{d.Current.Table.Key(), d.Current.Identity}] = d
		}
	}
	for i, c := range candidates {
		twin, found := known[[2]string{c.Table.Key(), identities[i]}]
		candidates[i].Known = found && (c.Changes == nil || twin.ID == c.Changes.ID && twin.Current.Number > c.Changes.Version)
	}
	return err
}

// Chosen returns some of a run's candidates, by their places from 0, without those that are known.
func (s *Suggestions) Chosen(ctx context.Context, caller rules.Caller, id string, places []int) (chosen []rules.Candidate, source rules.Source, err error) {
	run, found, err := s.Get(ctx, caller, id)
	switch {
	case err != nil:
		return nil, "", err
	case run.Status != rules.RunSuccess:
		return nil, "", rules.Errorf(rules.ErrConflict, "That search for rules has no result.")
	case len(places) == 0:
		return nil, "", rules.InvalidField("candidates", "Choose at least one rule.")
	}
	for _, place := range lists.Set(places) {
		if place < 0 || place >= len(found.Candidates) {
			return nil, "", rules.InvalidField("candidates", "There is no candidate %d.", place)
		} else if !found.Candidates[place].Known {
			chosen = append(chosen, found.Candidates[place])
		}
	}
	return chosen, found.Source, nil
}

// Accept saves some of a run's candidates as drafts, or submits them too. If any is refused, none is saved.
func (s *Suggestions) Accept(ctx context.Context, caller rules.Caller, id string, places []int, submission Submission) ([]rules.Document, error) {
	chosen, source, err := s.Chosen(ctx, caller, id, places)
	if err != nil {
		return nil, err
	}
	return s.save(ctx, caller, chosen, source, submission)
}

func (s *Suggestions) save(ctx context.Context, caller rules.Caller, chosen []rules.Candidate, source rules.Source, submission Submission) (saved []rules.Document, err error) {
	attempts, err := s.rules.Save(ctx, caller, lists.Map(chosen, func(c rules.Candidate) RuleChange {
		change := RuleChange{Table: c.Table, Rule: c.Rule}
		if c.Changes != nil {
			change.Target = Target{c.Changes.ID, c.Changes.Version}
		}
		return change
	}), source, submission)
	for i, attempt := range attempts {
		if attempt.Stored {
			saved = append(saved, attempt.Document)
		} else if problem, ok := errors.AsType[*rules.Error](attempt.Err); ok {
			return saved, rules.Errorf(problem.Kind, "“%s” cannot be saved. %s", ruleTitle(chosen[i].Table, chosen[i].Rule), problem.Message)
		} else if attempt.Err != nil {
			return saved, attempt.Err
		}
	}
	return saved, err
}
