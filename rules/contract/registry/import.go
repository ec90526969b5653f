package registry

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// Outcome is what an import does with one contract.
type Outcome string

// The outcomes. Dropped is a dbt model that has lost its contract, whose retirement is proposed.
// Withdrawn is a file that is the live version again, so that its author's open change is discarded.
const (
	Added     Outcome = "new"
	Changed   Outcome = "changed"
	Unchanged Outcome = "unchanged"
	Dropped   Outcome = "dropped"
	Withdrawn Outcome = "withdrawn"
	Refused   Outcome = "refused"
)

// Import is the contracts of a file, set against what the studio has.
type Import struct {
	Format contract.Format
	Items  []Item
	// Without lists a dbt project's models that have no contract.
	Without  []string
	Problems rules.Problems
}

// Item is one contract of an import.
type Item struct {
	ID, Title string
	Outcome   Outcome
	// Err says why it is refused.
	Err        error
	Problems   rules.Problems
	Assessment rules.Assessment
	// Document is the contract in the studio, if it is there: as it was, or as the import has left it.
	// Its versions have no bodies.
	Document rules.Document
	// Missing lists the mapped tables that the studio does not have.
	Missing []rules.TableName
	// Detail is set for the first items that a page would show.
	Detail *Registered
	// Rules is set where the contract is imported as rules.
	Rules []TableRules
}

// TableRules is what importing one table of a contract as rules does.
type TableRules struct {
	Name  string
	Table rules.TableName
	// Trouble says why the table cannot take any.
	Trouble string
	Entries []RuleEntry
	Omitted []contract.LeftOut
	// Stale names the table's rules from an earlier import whose clauses have gone.
	Stale []string
}

// RuleEntry is one clause as a rule.
type RuleEntry struct {
	rules.ImportEntry
	// Replaces is the rule of an earlier import that this one is a new version of, or zero.
	Replaces rules.Document
}

// Count is the number of items with an outcome.
func (i Import) Count(outcome Outcome) (n int) {
	for _, item := range i.Items {
		if item.Outcome == outcome {
			n++
		}
	}
	return n
}

// IsProposed reports whether the import saves a version of the contract.
func (i Item) IsProposed() bool { return i.Outcome != Unchanged && i.Outcome != Refused }

// Proposals counts the contracts that the import saves.
func (i Import) Proposals() int { return len(i.Items) - i.Count(Unchanged) - i.Count(Refused) }

// Err is the first refusal, if every contract was refused.
func (i Import) Err() error {
	if len(i.Items) == 0 || i.Count(Refused) < len(i.Items) {
		return nil
	}
	return i.Items[0].Err
}

// Details returns the contracts that have kept their clauses and have a table to be tried on.
func (i Import) Details() (contracts []Registered) {
	for _, item := range i.Items {
		if item.Detail != nil && slices.ContainsFunc(item.Detail.Tables, func(t contract.Table) bool {
			return !slices.ContainsFunc(item.Missing, item.Detail.TableFor(t.Location).Is)
		}) {
			contracts = append(contracts, *item.Detail)
		}
	}
	return contracts
}

// RuleCounts counts the rules that an import as rules saves, leaves as they are, and cannot make.
func (i Import) RuleCounts() (saved, known, left int) {
	for _, item := range i.Items {
		for _, table := range item.Rules {
			left += len(table.Omitted)
			for _, entry := range table.Entries {
				switch {
				case entry.IsNew():
					saved++
				case entry.Known:
					known++
				default:
					left++
				}
			}
		}
	}
	return saved, known, left
}

// Trial is what a contract that need not be live finds in its tables.
type Trial struct {
	Body string
	// Results and Examples have an entry for each of the contract's tables.
	Results  []rules.Result
	Examples []rules.Rows
}

// Standing is a live contract's table with its latest run.
type Standing struct {
	contract.Table
	Mapped rules.TableName
	// Run is zero if the version has not been run on the table.
	Run     rules.Run
	Entries []contract.Entry
}

// Standings accounts for every clause of a version, from the latest runs of its document.
func (r Registered) Standings(version int, latest []rules.Run) []Standing {
	standings := make([]Standing, len(r.Tables))
	for i, table := range r.Tables {
		standing := Standing{Table: table, Mapped: r.TableFor(table.Location)}
		var checks []rules.CheckResult
		for _, run := range latest {
			if run.Table.Is(standing.Mapped) && run.Suite.Version == version {
				standing.Run, checks = run, Checks(table, run)
			}
		}
		standing.Entries = contract.Ledger(table.Clauses, checks)
		standings[i] = standing
	}
	return standings
}

// TallyOf counts all the clauses of a contract by their standing.
func TallyOf(r Registered, standings []Standing) contract.Tally {
	tally := contract.Tally{contract.Descriptive: len(r.Notes)}
	for _, standing := range standings {
		tally.Add(standing.Entries)
	}
	return tally
}

// Checks returns a run's verdicts on a table's clauses. A run that broke has evaluated none.
func Checks(table contract.Table, run rules.Run) []rules.CheckResult {
	if run.Outcome == nil {
		return table.Unrun("the run could not be done").Checks
	}
	return run.Outcome.Result.Checks
}

// Summary is a contract as lists show it.
type Summary struct {
	rules.Document
	// Runs holds the latest on each of its tables.
	Runs []rules.Run
}

// Folder is the state of the folder whose contracts are live as they are.
type Folder struct {
	IsSet bool
	// Problems are those of its files, each of which is named in Field.
	Problems rules.Problems
}
