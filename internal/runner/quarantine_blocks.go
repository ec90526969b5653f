package runner

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// A block is small enough to read for one page, and a batch of them fits in one statement.
const (
	blockBytes = 48 << 10
	batchBytes = 700 << 10
)

// blockWriter is the sink that stores rows in blocks.
type blockWriter struct {
	Recording
	rules.Quarantine
	// The block that is being filled.
	lines  []byte
	checks []int
	count  int64

	batch     []rules.RowBlock
	batchSize int
	failures  []byte
}

func (w *blockWriter) start(columns []rules.Column) (err error) {
	if w.Stored > 0 {
		err = w.Clear()
	}
	*w = blockWriter{Recording: w.Recording, Quarantine: rules.Quarantine{Columns: columns}}
	return err
}

func (w *blockWriter) add(row rules.Row) error {
	w.lines = append(w.lines, '[')
	for _, cell := range row.Cells {
		if cell.Null {
			w.lines = append(w.lines, "null,"...)
		} else {
			w.lines = append(appendString(w.lines, cell.Text), ',')
		}
	}
	w.failures = w.failures[:0]
	for i, failure := range row.Failures {
		if i > 0 {
			w.failures = append(w.failures, '\x1e') // as plan.Messages reads them
		}
		w.failures = append(append(strconv.AppendInt(w.failures, int64(failure.Check), 10), ' '), failure.Message...)
		if !slices.Contains(w.checks, failure.Check) {
			w.checks = append(w.checks, failure.Check)
		}
	}
	w.lines = append(appendString(w.lines, string(w.failures)), "]\n"...)
	w.count++
	w.Stored++
	if len(w.lines) < blockBytes {
		return nil
	}
	w.endBlock()
	if w.batchSize < batchBytes {
		return nil
	}
	return w.flush()
}

func (w *blockWriter) endBlock() {
	if w.count == 0 {
		return
	}
	block := rules.RowBlock{First: w.Stored - w.count, Count: w.count, Lines: string(w.lines)}
	for _, check := range w.checks {
		block.Checks = append(block.Checks, strconv.Itoa(check))
	}
	w.batch, w.batchSize = append(w.batch, block), w.batchSize+len(w.lines)
	w.lines, w.checks, w.count = w.lines[:0], w.checks[:0], 0
}

func (w *blockWriter) flush() error {
	w.endBlock()
	batch := w.batch
	w.batch, w.batchSize = nil, 0
	return w.Keep(batch)
}

// ReadBlock gives each row of a stored block, with its number, masked as the quarantine is marked.
func ReadBlock(quarantine rules.Quarantine, block rules.RowBlock, each func(int64, rules.Row) error) error {
	number, width := block.First, len(quarantine.Columns)
	for line := range strings.Lines(block.Lines) {
		texts := make([]*string, 0, width+1)
		if err := json.Unmarshal([]byte(line), &texts); err != nil || len(texts) != width+1 {
			return fmt.Errorf("the quarantined row %d is damaged", number)
		}
		cells := make([]rules.Cell, width+1, width+2)
		for i, text := range texts {
			cells[i].Null = text == nil
			if text != nil {
				cells[i].Text = *text
			}
		}
		row := rules.Row{Cells: cells[:width]}
		rules.MaskCells(quarantine.Columns, row.Cells)
		for check, message := range plan.Messages(cells[width]) {
			reason := quarantine.Reasons[check]
			if reason.Masked {
				message = reason.Redacted
			}
			row.Failures = append(row.Failures, rules.Failure{Check: check, Name: reason.Name, Criticality: reason.Criticality, Message: message, Columns: reason.Columns})
		}
		if err := each(number, row); err != nil {
			return err
		}
		number++
	}
	return nil
}
