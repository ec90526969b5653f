package textfile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"dqstudio/rules"
)

// Two of Excel's built-in number formats, which show as 1/31/24 14:05 and 14:05:09.
const dateFormat, clockFormat = 22, 21

var (
	// formatLiterals are the parts of a number format that say nothing of its type.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[([^hms\]][^\]]*|ma[^\]]*)\]|general|am/pm|e[+-]`)
	timePattern    = regexp.MustCompile(`[hs]`)
	datePattern    = regexp.MustCompile(`[dy]|mmm`)
)

// workbook reads the true values of cells. excelize streams a cell either raw, where a date is a
// bare number, or as displayed, where digits are lost. So each sheet is streamed both ways, with the
// display reduced to a hint of the type.
type workbook struct {
	file     *excelize.File
	from1904 bool
	// decimalMark is the one that the options give for numbers typed as text, so true ones get it too.
	decimalMark string
	// left counts the empty columns before the table of the sheet that was read last.
	left int
}

func newWorkbook(file *excelize.File, decimalMark string) (*workbook, error) {
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	if styles := file.Styles; styles != nil && styles.CellXfs != nil {
		custom := map[int]string{}
		if styles.NumFmts != nil {
			for _, format := range styles.NumFmts.NumFmt {
				custom[format.NumFmtID] = format.FormatCode
			}
		}
		styles.NumFmts = nil
		for i, style := range styles.CellXfs.Xf {
			if style.NumFmtID != nil {
				styles.CellXfs.Xf[i].NumFmtID = new(hintFormat(*style.NumFmtID, custom))
			}
		}
	}
	return &workbook{file: file, from1904: properties.Date1904 != nil && *properties.Date1904, decimalMark: decimalMark}, nil
}

// hintFormat reduces a number format to a date, a time or none.
func hintFormat(id int, custom map[int]string) int {
	const none = -1
	if code, ok := custom[id]; ok {
		switch code = formatLiterals.ReplaceAllString(strings.ToLower(code), ""); {
		case datePattern.MatchString(code):
			return dateFormat
		case timePattern.MatchString(code):
			return clockFormat
		}
		return none
	}
	within := func(low, high int) bool { return low <= id && id <= high }
	switch {
	case within(18, 21), within(32, 35), within(45, 47):
		return clockFormat
	case within(14, 22), within(27, 36), within(50, 58):
		return dateFormat
	}
	return none
}

// read returns the rows of a sheet that are not empty, as a rectangle.
func (b *workbook) read(ctx context.Context, sheet string) ([]record, error) {
	raw, rawErr := b.file.Rows(sheet)
	hints, hintsErr := b.file.Rows(sheet)
	if err := errors.Join(rawErr, hintsErr); err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer raw.Close()
	defer hints.Close()
	var records []record
	left, right, textBytes := math.MaxInt, 0, 0
	for line := int64(1); raw.Next() && hints.Next() && ctx.Err() == nil; line++ {
		r, err := b.readRow(raw, hints)
		if err != nil {
			return nil, unreadableWorkbook(err)
		}
		r.line = line
		if filled(r) == 0 {
			continue
		}
		records = append(records, r)
		left, right = min(left, slices.IndexFunc(r.cells, isFilled)), max(right, len(r.cells))
		for _, text := range r.cells {
			textBytes += len(text) // cells may all repeat one long text, which the workbook holds once
		}
		if right-left > maxColumns {
			return nil, tooWide(line)
		} else if len(records)*right > maxSheetCells || textBytes > maxUnzippedBytes {
			return nil, refuse("", 0, "the sheet %s has more than %d million cells, or %d MB of text: save it as CSV", sheet, maxSheetCells/1_000_000, maxUnzippedBytes>>20)
		}
	}
	if err := raw.Error(); err != nil {
		return nil, unreadableWorkbook(err)
	}
	b.left = left
	for i, r := range records {
		records[i].cells = append(r.cells, make([][]byte, right-len(r.cells))...)[left:]
	}
	return records, ctx.Err()
}

// formulaQuestions points out the columns that are empty because a program wrote their formulas
// and no spreadsheet has worked them out.
func (b *workbook) formulaQuestions(sheet string, columns []sourceColumn, records []record) (questions []rules.Question) {
	const mostCells = 500_000 // to find a formula, excelize loads the whole sheet
	if len(records) == 0 || len(records)*len(columns) > mostCells {
		return nil
	}
	for i, column := range columns {
		if slices.ContainsFunc(records, func(r record) bool { return r.cells[i] != nil }) {
			continue
		}
		cell, _ := excelize.CoordinatesToCellName(b.left+i+1, int(records[0].line))
		if formula, _ := b.file.GetCellFormula(sheet, cell); formula != "" {
			questions = append(questions, ask(optionSheet, column.name, records[0].line, "%s is empty, since its formulas were saved without values: open the workbook in a spreadsheet, and save it again", column.name))
		}
	}
	return questions
}

func (b *workbook) readRow(raw, hints *excelize.Rows) (record, error) {
	values, valuesErr := raw.Columns(excelize.Options{RawCellValue: true})
	shown, shownErr := hints.Columns()
	r := record{cells: make([][]byte, len(values))}
	for i, value := range values {
		if value != "" && i < len(shown) {
			value = b.trueValue(value, shown[i])
		}
		if value != "" {
			r.cells[i] = []byte(value)
		}
	}
	return r, errors.Join(valuesErr, shownErr)
}

func (b *workbook) trueValue(raw, hint string) string {
	number, err := strconv.ParseFloat(raw, 64)
	switch {
	case err != nil:
		return raw
	case hint == "TRUE", hint == "FALSE":
		return strings.ToLower(hint)
	case strings.Contains(hint, "/"):
		return b.date(number, raw)
	case strings.Contains(hint, ":"):
		seconds := int64(math.Round(number * 24 * 60 * 60))
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case raw != hint && strings.Contains(raw, "."):
		raw = strconv.FormatFloat(number, 'g', -1, 64) // 1.1000000000000001 is how Excel stores 1.1.
	}
	if b.decimalMark == "," {
		return strings.Replace(raw, ".", ",", 1)
	}
	return raw
}

func (b *workbook) date(serial float64, raw string) string {
	days, fraction := math.Modf(serial)
	const leapDay1900 = 60 // Excel counts a 29 February 1900.
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case serial < 0 || serial > 3e6:
		return raw
	case b.from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < leapDay1900:
		days++
	}
	moment := epoch.AddDate(0, 0, int(days)).Add(time.Duration(fraction * float64(24*time.Hour)).Round(time.Millisecond))
	if fraction == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02 15:04:05.999")
}
