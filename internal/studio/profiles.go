package studio

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/profile"
	"dqstudio/store"
)

// DefaultProfileSample is how many rows are profiled, and candidates tried on, unless someone says.
const DefaultProfileSample = 250_000

// ProfilesTakenPath serves the end of a run that took profiles.
const ProfilesTakenPath = "/profiles/taken"

// Profiles takes profiles of tables, and keeps their history.
type Profiles struct {
	results *store.Results
	tables  *Tables
	runs    *Runs
}

// ProfileRequest asks for a profile of each of some tables.
type ProfileRequest struct {
	Tables []rules.TableName
	rules.ProfileOptions
}

// ProfilesTaken is the value of a run that took profiles.
type ProfilesTaken struct {
	Profiles  []TakenProfile   `json:"profiles"`
	Omissions []rules.Omission `json:"omissions,omitempty"`
}

// TakenProfile names a stored profile.
type TakenProfile struct {
	ID    string `json:"id"`
	Table string `json:"table_fqn"`
}

// Take profiles one table now, and adds that to its history. It waits for the engine, so call it in a task.
// What it returns is not masked, and is only for ForProfile.
func (p *Profiles) Take(ctx context.Context, caller rules.Caller, name rules.TableName, options rules.ProfileOptions) (rules.Profile, error) {
	table, err := p.tables.read(ctx, caller, name)
	if err != nil {
		return rules.Profile{}, err
	}
	taken, err := p.tables.runner.Profile(ctx, table, options)
	if err != nil {
		return taken, maskError(p.tables.masking.forAll(ctx), err, name)
	}
	taken.ID, taken.TakenAt, taken.TakenBy = rules.NewID(), now(), caller.Email
	return taken, p.results.AddProfile(ctx, taken)
}

// Start profiles tables in the background.
func (p *Profiles) Start(ctx context.Context, caller rules.Caller, request ProfileRequest) (rules.Run, error) {
	if err := p.check(ctx, caller, &request); err != nil {
		return rules.Run{}, err
	}
	work := taskOn(request.Tables, "Profiling", ProfilesTakenPath)
	return startTask(ctx, p.runs, caller, work, func(ctx context.Context, extent extent) (done ProfilesTaken, err error) {
		done.Omissions, err = forEachTable(ctx, request.Tables, extent, func(ctx context.Context, name rules.TableName) error {
			taken, err := p.takePart(ctx, caller, name, request)
			if err == nil {
				done.Profiles = append(done.Profiles, TakenProfile{taken.ID, taken.Table.String()})
			}
			return err
		})
		return done, err
	})
}

// Taken returns a run that Start began.
func (p *Profiles) Taken(ctx context.Context, caller rules.Caller, runID string) (rules.Run, ProfilesTaken, error) {
	return taskResult[ProfilesTaken](ctx, p.runs, caller, runID)
}

// check refuses a request before it becomes a run. Of several tables, each is judged in its turn.
func (p *Profiles) check(ctx context.Context, caller rules.Caller, request *ProfileRequest) error {
	request.Tables, request.Filter = rules.NamedTables{}.With(request.Tables...), strings.TrimSpace(request.Filter)
	if err := checkTables(caller, request.Tables); err != nil || len(request.Tables) > 1 {
		return err
	}
	table, err := p.tables.read(ctx, caller, request.Tables[0])
	if err != nil {
		return err
	}
	return profile.CheckOptions(table.Table, table.Engine.Dialect(), request.ProfileOptions)
}

// takePart profiles one of a request's tables, on those of the chosen columns that it has.
func (p *Profiles) takePart(ctx context.Context, caller rules.Caller, name rules.TableName, request ProfileRequest) (rules.Profile, error) {
	if len(request.Columns) > 0 {
		table, err := p.tables.read(ctx, caller, name)
		if err != nil {
			return rules.Profile{}, err
		}
		if own := slices.DeleteFunc(slices.Clone(request.Columns), func(column string) bool { _, has := table.Column(column); return !has }); len(own) > 0 {
			request.Columns = own
		}
	}
	return p.Take(ctx, caller, name, request.ProfileOptions)
}

// Get returns a stored profile to someone who may see its values.
func (p *Profiles) Get(ctx context.Context, caller rules.Caller, id string) (rules.Profile, error) {
	stored, err := p.unmasked(ctx, caller, id)
	p.tables.masking.maskFor(ctx, caller).Profile(&stored)
	return stored, err
}

func (p *Profiles) unmasked(ctx context.Context, caller rules.Caller, id string) (rules.Profile, error) {
	found, err := p.results.Profiles(ctx, id)
	if err != nil {
		return rules.Profile{}, err
	} else if len(found) == 0 {
		return rules.Profile{}, rules.Errorf(rules.ErrNotFound, "There is no such profile.")
	}
	if err := p.tables.maySeeCaptured(ctx, caller, rules.NamedTables{found[0].Table}, found[0].TakenBy); err != nil {
		return rules.Profile{}, err
	}
	return found[0], nil
}

// History lists a table's profiles, newest first, without their columns.
func (p *Profiles) History(ctx context.Context, caller rules.Caller, name rules.TableName, paging rules.Paging) (rules.Page[rules.Profile], error) {
	if _, err := p.tables.read(ctx, caller, name); err != nil {
		return rules.Page[rules.Profile]{}, err
	}
	return p.results.ProfileHistory(ctx, name, paging)
}

// Drift compares two profiles, which need not be of the same table.
func (p *Profiles) Drift(ctx context.Context, caller rules.Caller, fromID string, to rules.Profile) ([]rules.Drift, error) {
	from, err := p.Get(ctx, caller, fromID)
	if err != nil {
		return nil, err
	}
	return profile.Compare(from, to), nil
}
