package textfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// separators are tried in this order, and the first wins a tie: a comma is the likeliest in text.
const separators = "\t;|,"

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?sep=([\t -!#-~])"?[\r\n]`)

// findDialect picks the separator under which most of the first records fit a header.
func findDialect(head []byte, usual byte, options rules.ReadOptions) (dialect, layout, error) {
	candidates, from := separators, int64(1)
	if hint := separatorLine.FindSubmatch(head); hint != nil {
		candidates, usual, from = string(hint[1]), hint[1][0], 2
	}
	if options.Separator != "" {
		chosen, err := parseSeparator(options.Separator)
		if err != nil {
			return dialect{}, layout{}, err
		}
		candidates, usual = string(chosen), chosen
	}
	best := try(usual, head, from, options)
	var rival *trial
	bestShare := 0.0
	trials := lists.Map([]byte(candidates), func(separator byte) trial { return try(separator, head, from, options) })
	for _, t := range trials {
		switch share := t.share(t.separator == usual); {
		case slices.ContainsFunc(trials, t.tookTitleOf):
		case share > bestShare:
			best, bestShare, rival = t, share, nil
		case share == bestShare && share > 0 && rival == nil:
			rival = &t
		}
	}
	if rival != nil && rival.typedCells > best.typedCells {
		best, rival = *rival, new(best)
	}
	if rival != nil && rival.typedCells == best.typedCells {
		best.questions = append(best.questions, ask(optionSeparator, "", max(best.headerLine, 1), "cells are taken to be separated by %q, but %q fits too: set the separator", string(best.separator), string(rival.separator)))
	}
	return best.dialect, best.layout, best.err
}

func parseSeparator(text string) (byte, error) {
	if strings.EqualFold(text, "tab") || text == `\t` {
		return '\t', nil
	}
	if len(text) != 1 || text[0] >= utf8.RuneSelf || text[0] == quote || isLineEnd(text[0]) {
		return 0, refuse(optionSeparator, 0, "the separator is tab or one ASCII character other than a quote, not %q", text)
	}
	return text[0], nil
}

// trial is a file's first records as one separator divides them.
type trial struct {
	dialect
	layout
	err error
	// records counts those from the header on, and fitting those that have its width.
	records, fitting, typedCells int
}

func try(separator byte, head []byte, from int64, options rules.ReadOptions) trial {
	t := trial{dialect: dialect{separator: separator}}
	var records []record
	split := splitter{dialect: t.dialect, data: head, line: 1}
	for r := (record{}); len(records) < headRecords && split.next(&r); r = (record{}) {
		isSkipped := r.line < from || r.line < int64(options.HeaderRow) || r.line != int64(options.HeaderRow) && options.HeaderRow != 0 && r.line < int64(options.FirstRow)
		if !isSkipped {
			records = append(records, r)
		}
	}
	if t.layout, t.err = findLayout(records, options); t.err != nil {
		return t
	}
	padded := len(t.names) > 1
	for _, r := range records {
		if r.line < t.headerLine || r.line > t.headerLine && !t.covers(r.line) || !slices.ContainsFunc(r.cells, isFilled) {
			continue
		}
		t.records++
		if !r.broken && t.fits(r.cells) {
			t.fitting++
			t.typedCells += countTyped(r.cells)
		}
		if t.records == 1 {
			padded = padded && bytes.Count(r.text, []byte{separator, ' '}) >= len(r.cells)-1
		}
	}
	t.padded = padded
	return t
}

// share is the part of the records that fit, or 0 if the separator is not believable.
func (t trial) share(isUsual bool) float64 {
	if t.err != nil || t.fewest < 2 && len(t.names) < 2 || t.records == 0 {
		return 0
	}
	share := float64(t.fitting) / float64(t.records+t.titles)
	if !isUsual && t.titles > 0 && 2*t.fitting <= t.records+1 {
		return 0 // Some line of a single column happens to hold this character.
	}
	return share
}

// tookTitleOf reports whether t's header is only a title that holds its separator, as the decimal
// commas of the rows do too, above the header that other has found.
func (t trial) tookTitleOf(other trial) bool {
	return t.headerLine > 0 && other.headerLine > t.headerLine && other.share(false) > 0.5 && other.typedCells >= max(t.typedCells, 1) &&
		!strings.Contains(strings.Join(other.names, ""), string(t.separator))
}
