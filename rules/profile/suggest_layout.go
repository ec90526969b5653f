package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// run is a stretch of one sort of character in a pattern, and how long it is in different values.
type run struct {
	sort              rune
	shortest, longest int
}

// layout is the patterns that differ only in the lengths of their runs.
type layout struct {
	runs []run
	rows int64
}

func runsOf(pattern string) (runs []run) {
	for _, character := range pattern {
		if last := len(runs) - 1; last >= 0 && runs[last].sort == character {
			runs[last].shortest++
			runs[last].longest++
		} else {
			runs = append(runs, run{character, 1, 1})
		}
	}
	return runs
}

// layoutsOf merges a column's patterns, leaving out those so rare that they look like slips.
func layoutsOf(t *rules.TextProfile) (layouts []layout) {
	for _, pattern := range t.Patterns {
		if share(pattern.Rows, t.Patterns[0].Rows) < strays && share(t.Patterns[0].Rows, t.PatternRows) > 1-doubtful {
			break
		}
		runs := runsOf(pattern.Value)
		i := slices.IndexFunc(layouts, func(l layout) bool {
			return slices.EqualFunc(l.runs, runs, func(a, b run) bool { return a.sort == b.sort })
		})
		if i < 0 {
			i, layouts = len(layouts), append(layouts, layout{runs: runs})
		}
		layouts[i].rows += pattern.Rows
		for j, known := range layouts[i].runs {
			layouts[i].runs[j] = run{known.sort, min(known.shortest, runs[j].shortest), max(known.longest, runs[j].longest)}
		}
	}
	return layouts
}

var (
	lastDigits = regexp.MustCompile(`\d+\D*$`)
	// leadingWord is a prefix such as "ORD-".
	leadingWord = regexp.MustCompile(`^[A-Za-z]+`)
)

// layoutRegex returns a regular expression for codes that are written in at most three ways.
func layoutRegex(c rules.ColumnProfile) (string, bool) {
	const mostLayouts, longestCode = 3, 40
	t := c.Text
	layouts := layoutsOf(t)
	isWords := share(t.Having.Digits, t.PatternRows) < 0.5 && t.Having.Smalls+t.Having.Spaces > 0
	if len(layouts) > mostLayouts || t.Longest > longestCode || isWords {
		return "", false
	}
	var alternatives []string
	var covered int64
	for _, l := range layouts {
		if l.rows < 5 || slices.ContainsFunc(l.runs, func(r run) bool { return r.sort == 'ä' }) {
			return "", false
		}
		covered += l.rows
		alternatives = append(alternatives, l.regex(commonPrefix(c, layouts), grows(c)))
	}
	regex := strings.Join(alternatives, "|")
	if len(alternatives) > 1 {
		regex = "(" + regex + ")"
	}
	return "^" + regex + "$", share(covered, t.PatternRows) >= 1-doubtful
}

// grows reports whether values end in a serial number, which gains digits unless it is padded with zeros.
func grows(c rules.ColumnProfile) bool {
	last := lastDigits.FindString(c.Max)
	isSerial := isIdentifier(c) || c.Singles == c.Present || c.Distinct <= topValues && leadingWord.MatchString(c.Min) && isCounted(c.Top)
	return isSerial && !identifies(c) && last != "" && last[0] != '0'
}

// commonPrefix returns the letters with which every value starts, if they are the whole first run.
func commonPrefix(c rules.ColumnProfile, layouts []layout) string {
	prefix := leadingWord.FindString(c.Min)
	if first := layouts[0].runs; len(layouts) > 1 || len(first) < 2 || prefix != leadingWord.FindString(c.Max) || first[1].sort == 'a' || first[1].sort == 'A' {
		return ""
	}
	return prefix
}

func (l layout) regex(prefix string, grows bool) string {
	var regex strings.Builder
	for i, r := range l.runs {
		class, isClass := map[rune]string{'A': "[A-Z]", 'a': "[a-z]", '9': `\d`}[r.sort]
		if !isClass {
			class = regexp.QuoteMeta(string(r.sort))
		}
		switch {
		case i == 0 && prefix != "":
			regex.WriteString(prefix)
		case r.sort == 'a' || r.shortest != r.longest || r.sort == '9' && grows && i == len(l.runs)-1 && r.longest == 1:
			regex.WriteString(class + "+")
		case r.sort == '9' && grows && i == len(l.runs)-1:
			fmt.Fprintf(&regex, "%s{%d,}", class, r.shortest)
		case r.longest == 1:
			regex.WriteString(class)
		default:
			fmt.Fprintf(&regex, "%s{%d}", class, r.longest)
		}
	}
	return regex.String()
}
