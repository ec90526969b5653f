package runner

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"

	"dqstudio/rules"
)

// Excel's limits.
const (
	sheetRows = 1 << 20
	cellChars = 32_767
	// exactDigits is how many digits of a number it keeps.
	exactDigits = 15
)

const (
	xmlStart      = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`
	openXML       = "http://schemas.openxmlformats.org/"
	spreadsheetNS = `xmlns="` + openXML + `spreadsheetml/2006/main"`
	relationship  = openXML + "officeDocument/2006/relationships"
	relationships = `<Relationships xmlns="` + openXML + `package/2006/relationships">`
	contentType   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	sheetEnd      = `</sheetData></worksheet>`
)

// workbook writes an Excel file straight to its reader; excelize would build the archive in memory
// first. Text is written as strings, so nothing in it is a formula. Rows beyond a sheet's limit go on
// to another sheet.
type workbook struct {
	archive      *zip.Writer
	sheet        *bufio.Writer
	columns      []rules.Column
	sheets, rows int
}

func (f *workbook) header(w *bufio.Writer, columns []rules.Column) error {
	f.archive, f.columns = zip.NewWriter(w), columns
	f.archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	return f.startSheet()
}

func (f *workbook) startSheet() error {
	f.sheets, f.rows = f.sheets+1, 1
	part, err := f.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", f.sheets))
	if err != nil {
		return err
	}
	f.sheet = bufio.NewWriterSize(part, 1<<16)
	line := []byte(xmlStart + `<worksheet ` + spreadsheetNS + `><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetData><row>`)
	for _, column := range f.columns {
		line = appendTextCell(line, column.Name)
	}
	_, err = f.sheet.Write(append(line, "</row>"...))
	return err
}

func (f *workbook) endSheet() error {
	_, _ = f.sheet.WriteString(sheetEnd) // Flush reports it
	return f.sheet.Flush()
}

func (f *workbook) row(_ *bufio.Writer, cells []rules.Cell) error {
	if f.rows == sheetRows {
		if err := f.endSheet(); err != nil {
			return err
		}
		if err := f.startSheet(); err != nil {
			return err
		}
	}
	f.rows++
	line := append(f.sheet.AvailableBuffer(), "<row>"...)
	for i, cell := range cells {
		switch {
		case cell.Null:
			line = append(line, "<c/>"...)
		case f.columns[i].Type.Family() == rules.FamilyNumber && fitsExcel(cell.Text):
			line = append(append(append(line, "<c><v>"...), cell.Text...), "</v></c>"...)
		default:
			line = appendTextCell(line, cell.Text)
		}
	}
	_, err := f.sheet.Write(append(line, "</row>"...))
	return err
}

// fitsExcel reports whether Excel would keep all of a number. A long id must not be rounded.
func fitsExcel(number string) bool {
	return !strings.ContainsAny(number, "NI") && len(strings.Replace(strings.Trim(number, "-0."), ".", "", 1)) <= exactDigits
}

var excelEscape = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}_`)

func appendTextCell(line []byte, text string) []byte {
	if len(text) > cellChars {
		if units := utf16.Encode([]rune(text)); len(units) > cellChars { // as Excel counts
			text = strings.TrimSuffix(string(utf16.Decode(units[:cellChars-1])), "\uFFFD") + "…"
		}
	}
	line = append(line, `<c t="inlineStr"><is><t xml:space="preserve">`...)
	done := 0
	for i, c := range text {
		var escaped string
		switch {
		case c == '<' || c == '>' || c == '&' || c == '\r':
			escaped = fmt.Sprintf("&#%d;", c)
		case c < ' ' && c != '\n' && c != '\t', c == 0xFFFE, c == 0xFFFF, c == '_' && strings.HasPrefix(text[i:], "_x") && excelEscape.MatchString(text[i:]):
			escaped = fmt.Sprintf("_x%04X_", c)
		default:
			continue
		}
		line, done = append(append(line, text[done:i]...), escaped...), i+len(string(c))
	}
	return append(append(line, text[done:]...), "</t></is></c>"...)
}

// Close writes the parts that list the sheets.
func (f *workbook) Close() error {
	if err := f.endSheet(); err != nil {
		return err
	}
	var types, sheets, links string
	for n := 1; n <= f.sheets; n++ {
		types += fmt.Sprintf(`<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%sworksheet+xml"/>`, n, contentType)
		sheets += fmt.Sprintf(`<sheet name="Failing rows %d" sheetId="%[1]d" r:id="rId%[1]d"/>`, n)
		links += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, n, relationship)
	}
	for _, part := range []struct{ name, content string }{
		{"[Content_Types].xml", `<Types xmlns="` + openXML + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` + types + `</Types>`},
		{"_rels/.rels", relationships + `<Relationship Id="rId1" Type="` + relationship + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook ` + spreadsheetNS + ` xmlns:r="` + relationship + `"><sheets>` + sheets + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + links + `</Relationships>`},
	} {
		w, err := f.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, xmlStart+part.content); err != nil {
			return err
		}
	}
	return f.archive.Close()
}
