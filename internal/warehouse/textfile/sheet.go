package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"dqstudio/rules"
)

// A sheet is held in memory, so its size is limited.
const (
	maxUnzippedBytes = 512 << 20
	maxSheetCells    = 20_000_000
	bytesPerCell     = 8
)

// coverRows is the most that a sheet of one column has if it only holds notes.
const coverRows = 10

func openSheet(ctx context.Context, path string, options rules.ReadOptions) (*source, error) {
	file, err := excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes})
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer file.Close()
	damage := make(chan error, 1)
	go func() { damage <- findDamage(path, file) }() // beside the reading, which takes longer
	book, err := newWorkbook(file, options.DecimalMark)
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	sheet, records, err := book.choose(ctx, options.Sheet)
	if fault := <-damage; fault != nil {
		return nil, unreadableWorkbook(fault)
	} else if err != nil {
		return nil, err
	}
	head := records[max(0, slices.IndexFunc(records, func(r record) bool { return r.line >= int64(options.HeaderRow) })):]
	l, err := findLayout(head[:min(len(head), headRecords)], options)
	if err != nil {
		return nil, err
	}
	src, err := l.source(options)
	if err != nil {
		return nil, err
	}
	for _, r := range head[:min(len(head), headRecords)] {
		if src.noteAccents(bytes.Join(r.cells, []byte{' '}), r.line) {
			break
		}
	}
	records = slices.DeleteFunc(records, func(r record) bool { return !l.covers(r.line) })
	src.reading.Questions = append(src.reading.Questions, book.formulaQuestions(sheet, src.columns, records)...)
	src.blocks = func(_ context.Context, size int, each func(block) error) error {
		return l.sheetBlocks(records, max(1, size/bytesPerCell/len(l.names)), each)
	}
	src.spellsDates = true
	src.reading.Used.Sheet, src.reading.Sheets = sheet, file.GetSheetList()
	if len(src.reading.Sheets) > 1 && options.Sheet == "" {
		src.reading.Notes = append(src.reading.Notes, fmt.Sprintf("Read the sheet %q. The workbook has: %s.", sheet, strings.Join(src.reading.Sheets, ", ")))
	}
	return src, nil
}

func unreadableWorkbook(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if strings.Contains(err.Error(), "unzip size") { // excelize has no value for this error.
		return refuse("", 0, "it unzips to more than %d MB: save the sheet as CSV", maxUnzippedBytes>>20)
	}
	return refuse("", 0, "it is damaged, protected by a password or not an .xlsx workbook (%v)", err)
}

// choose reads the named sheet, or else the first that is visible and more than a cover page.
func (b *workbook) choose(ctx context.Context, name string) (string, []record, error) {
	sheets := b.file.GetSheetList()
	if name != "" {
		i := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(name, sheet) })
		if i < 0 {
			return "", nil, refuse(optionSheet, 0, "there is no sheet %s: the sheets are %s", name, strings.Join(sheets, ", "))
		}
		records, err := b.read(ctx, sheets[i])
		return sheets[i], records, err
	}
	var cover []record
	for _, sheet := range sheets {
		if visible, _ := b.file.GetSheetVisible(sheet); !visible {
			continue
		}
		records, err := b.read(ctx, sheet)
		if err != nil || len(records) > coverRows || len(records) > 0 && len(records[0].cells) > 1 {
			return sheet, records, err
		}
		if cover == nil {
			name, cover = sheet, records
		}
	}
	return name, cover, nil
}

func (l layout) sheetBlocks(records []record, rowsPerBlock int, each func(block) error) error {
	for part := range slices.Chunk(records, rowsPerBlock) {
		err := each(func(s *sink) error {
			var ending lastRows
			for _, r := range part {
				if l.repeatsHeader(r.cells) {
					s.headers++
					continue
				}
				s.row(r.line, r.cells)
				ending.add(r.line, r.cells)
			}
			s.ending = ending.rows()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
