package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func unique(columns ...rules.ColumnProfile) rules.Rule {
	return rules.NewRule("is_unique", argument("columns", rules.Texts(lists.Map(columns, func(c rules.ColumnProfile) string { return c.Name })...)))
}

// key guesses that a column identifies its rows. Amounts, times and prose differ by chance, so they do not.
func key(table rules.Table, c rules.ColumnProfile) []Guess {
	first, n := c.Path[0] == table.Columns[0].Name, nameOf(c)
	isCode := c.Text != nil && c.Text.Having.Spaces == 0 && (first || n.has(wordsOf("code email username login slug")))
	isWhole := c.Spread != nil && c.Spread.Whole && c.Family() == rules.FamilyNumber
	named := isIdentifier(c) && (isWhole || c.Text != nil)
	own := named && (first || n.is(identifierWords) || namesTable(n, table.Name.Table))
	if c.Present < 2 || !own && c.Present < fewestRows || !named && !isCode && (!first || !isSerial(c)) || share(c.Singles, c.Present) < 1-doubtful {
		return nil
	}
	reason := fmt.Sprintf("All %s values differ, and it looks like an identifier.", counted(c.Present))
	if c.Singles < c.Present {
		reason = fmt.Sprintf("%s of %s values differ, and it looks like an identifier.", counted(c.Distinct), counted(c.Present))
	}
	// Another table's identifier, such as an order's customer, may only happen not to repeat yet.
	return []Guess{{Rule: unique(c), Reason: reason, Strict: !own && !identifies(c), Optional: !own && !isCode && !first && c.Present < 1000}}
}

// namesTable reports whether a column is called after a table, as customer_id is after dim_customers.
func namesTable(column name, table string) bool {
	words := wordsOf(table)
	if len(column) > 1 && len(column[0]) == 1 {
		column = column[1:] // as in o_orderkey
	}
	stem := column.joined()
	for _, ending := range []string{"uuid", "id", "key", "code", "number", "num", "no"} {
		if cut, found := strings.CutSuffix(stem, ending); found {
			stem = cut
			break
		}
	}
	return len(words) > 0 && stem != "" && (strings.HasSuffix(stem, words.joined()) || stem == words[len(words)-1])
}

// compositeKeys guesses pairs of columns that identify a row, in a table where no one column does.
func compositeKeys(p rules.Profile) (guesses []Guess) {
	const mostParts, mostGuesses = 8, 4
	var parts []rules.ColumnProfile
	for _, c := range p.Columns {
		suits := isIdentifier(c) || c.Family() == rules.FamilyTime || c.Text != nil && c.Text.Having.Spaces == 0 ||
			nameOf(c).endsIn(clockWords) || strings.Contains(nameOf(c).joined(), "line") && c.Spread != nil
		if suits && share(c.Distinct, p.Rows) > 1-doubtful && isIdentifier(c) {
			return nil
		} else if suits && c.Nulls == 0 && c.Distinct > 1 && c.Distinct < p.Rows && len(parts) < mostParts {
			parts = append(parts, c)
		}
	}
	combinations := map[string]float64{}
	for i, a := range parts {
		for _, b := range parts[i+1:] {
			// If chance alone would give many repeats, then having none means something.
			rows, possible := float64(p.Rows), float64(a.Distinct)*float64(b.Distinct)
			if possible >= rows && rows*rows/possible > 40 {
				reason := fmt.Sprintf("Neither %s nor %s is unique alone, but no pair of them repeats.", a.Name, b.Name)
				combinations[reason] = possible
				guesses = append(guesses, Guess{Rule: unique(a, b), Strict: rows/possible < 0.1, Group: "key", Reason: reason})
			}
		}
	}
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(combinations[a.Reason], combinations[b.Reason]) })
	return guesses[:min(len(guesses), mostGuesses)]
}

// references guesses that a column points to a neighbour's key. Numbers need a name that says so,
// since one run of them fits inside any longer one. Codes are told by their values.
func references(table rules.Table, c rules.ColumnProfile, neighbours []Neighbour) []Guess {
	var named, unnamed []Guess
	n := nameOf(c)
	isCode := c.Text != nil && c.Text.Having.Spaces == 0 && c.Text.Having.Smalls == 0 && c.Text.Shortest > 1 && c.Distinct > 2
	for _, neighbour := range neighbours {
		if c.Present == 0 || n.is(identifierWords) || namesTable(n, table.Name.Table) && c.Singles == c.Present {
			break
		}
		for i, target := range neighbour.Table.Columns {
			its, home := wordsOf(target.Name), neighbour.Table.Name.Table
			isKey := i == 0 || its.is(wordsOf("id key code")) || namesTable(its, home)
			if !isKey || target.Type.Family() != c.Family() || c.Family() != rules.FamilyNumber && c.Text == nil {
				continue
			}
			guess := Guess{
				Rule: rules.NewRule("foreign_key", argument("columns", rules.Texts(c.Name)),
					argument("ref_columns", rules.Texts(target.Name)), argument("ref_table", rules.Text(neighbour.Name))),
				Group: "values " + c.Name, Reference: neighbour.Name, ReferenceColumn: target.Name,
				Reason: fmt.Sprintf("Its values are found in %s, which identifies the rows of %s.", target.Name, home),
			}
			if namesTable(n, home) || its.joined() == n.joined() && (c.Text != nil || isIdentifier(c)) {
				named = append(named, guess)
			} else if isCode && i == 0 {
				unnamed = append(unnamed, guess)
			}
		}
	}
	const mostGuesses = 4
	return append(named, unnamed...)[:min(len(named)+len(unnamed), mostGuesses)]
}

// MayReference reports whether any of a table's columns is called after another table.
func MayReference(table rules.Table, other rules.TableName) bool {
	return slices.ContainsFunc(table.Columns, func(c rules.Column) bool { return namesTable(wordsOf(c.Name), other.Table) })
}
