package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Suite is the checks that run together on one table: its live rules, or what one document of
// another kind asks of it. Each suite has its own history, score and incidents.
type Suite struct {
	Table TableName
	// Kind is KindRule for a table's live rules, which have no DocumentID, Title or Version.
	Kind       Kind
	DocumentID string `json:",omitempty"`
	Title      string `json:",omitempty"`
	Version    int    `json:",omitempty"`
	// Owner answers for its incidents, in place of the table's owner.
	Owner  string  `json:",omitempty"`
	Labels []Label `json:",omitempty"`
	// WarnOnly keeps it from opening incidents and sending alerts.
	WarnOnly bool `json:",omitempty"`
}

// Key is the same for a suite whatever its version.
func (s Suite) Key() string { return strings.TrimSpace(s.Table.Key() + " " + s.DocumentID) }

func (s Suite) String() string {
	if s.DocumentID == "" {
		return s.Table.String()
	}
	return s.Table.String() + " (" + string(s.Kind) + " " + s.Title + ", v" + cmp.Or(s.label("contract_version"), strconv.Itoa(s.Version)) + ")"
}

func (s Suite) label(key string) string {
	if at := slices.IndexFunc(s.Labels, func(label Label) bool { return label.Key == key }); at >= 0 {
		return s.Labels[at].Value
	}
	return ""
}

// Matches is MatchesTable, which also tries the name that a contract's own file gives the table.
func (s Suite) Matches(pattern string) bool {
	return MatchesTable(pattern, s.Table) || s.DocumentID != "" && ParsePattern(pattern).regex.MatchString(s.label("contract_table"))
}

// brief leaves out the labels of a table's rules, which may be many and serve only to pick it.
func (s Suite) brief() Suite {
	if s.DocumentID == "" {
		s.Labels = nil
	}
	return s
}

// Clause is one thing that a suite asks for: a rule, or a clause of a contract.
type Clause struct {
	// Key stays the same from version to version.
	Key   string
	Title string
	// DocumentID and Version say exactly what was run.
	DocumentID string
	Version    int
	Owner      string `json:",omitempty"`
	Dimension  Dimension
	// Sentence is kept in Outcome.Sentences.
	Sentence Sentence `json:"-"`
}

// OfferedSuites are those that a form lists.
type OfferedSuites struct {
	Suites []Suite
	// IsPart is set if a search would find others.
	IsPart bool
}

// RunScope picks suites. One is picked if it is in any of the Places, has any of the Labels and is in
// any of the Domains, where an empty list asks for nothing. The zero scope is everything.
type RunScope struct {
	// Places are catalogs, schemas and tables: the parts of a name that are not given are "".
	Places []TableName `json:",omitempty"`
	// Labels are "key" or "key=value". One rule that has it brings in all the rules of its table.
	Labels  []string `json:",omitempty"`
	Domains []string `json:",omitempty"`
	// Kind and Documents narrow it to some documents' suites.
	Kind      Kind     `json:",omitempty"`
	Documents []string `json:",omitempty"`
}

// Picks reports whether a suite, whose table is in the given domain, is in scope.
func (s RunScope) Picks(suite Suite, domain string) bool {
	return (s.Kind == "" || s.Kind == suite.Kind) &&
		anyOrNone(s.Documents, func(id string) bool { return id == suite.DocumentID }) &&
		anyOrNone(s.Domains, func(wanted string) bool { return strings.EqualFold(wanted, domain) }) &&
		anyOrNone(s.Places, func(place TableName) bool {
			return place.Is(suite.Table) || place.Table == "" && place.Scope().Covers(suite.Table.Scope())
		}) &&
		anyOrNone(s.Labels, func(wanted string) bool {
			return slices.ContainsFunc(suite.Labels, func(label Label) bool {
				return strings.EqualFold(wanted, label.Key) || strings.EqualFold(wanted, label.Key+"="+label.Value)
			})
		})
}

// MovedTo returns the scope with another's tables, and still its own kind of document.
func (s RunScope) MovedTo(other RunScope) RunScope {
	other.Kind, other.Documents = s.Kind, s.Documents
	return other
}

// String is the scope in words.
func (s RunScope) String() string {
	const mostNamed = 5
	var places []string
	for _, place := range s.Places[:min(len(s.Places), mostNamed)] {
		places = append(places, place.String())
		if place.Table == "" {
			places[len(places)-1] += ".*"
		}
	}
	text := strings.Join(places, ", ")
	if len(s.Places) > mostNamed {
		text += " and " + strconv.Itoa(len(s.Places)-mostNamed) + " more"
	} else if text == "" {
		text = "every table"
	}
	if len(s.Labels) > 0 {
		text += " with a rule labelled " + strings.Join(s.Labels, " or ")
	}
	if len(s.Domains) > 0 {
		text += " in the domain " + strings.Join(s.Domains, " or ")
	}
	if len(s.Documents) > 0 {
		return "chosen contracts on " + text
	} else if s.Kind != "" {
		return string(s.Kind) + "s on " + text
	}
	return text
}

func anyOrNone[T any](list []T, test func(T) bool) bool {
	return len(list) == 0 || slices.ContainsFunc(list, test)
}

// MatchesTable reports whether a Pattern matches a table.
func MatchesTable(pattern string, name TableName) bool {
	return pattern == "" || ParsePattern(pattern).MatchesTable(name)
}
