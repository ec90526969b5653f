package runner

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/plan"
)

// The columns that a quarantined row gains.
const (
	errorsColumn   = "_errors"
	warningsColumn = "_warnings"
)

// format writes quarantined rows, whose last two columns are the errors and the warnings.
type format interface {
	header(w *bufio.Writer, columns []rules.Column) error
	row(w *bufio.Writer, cells []rules.Cell) error
}

// Quarantine is Run that writes every failing row to a .jsonl, .csv or .parquet file. The file
// appears, or replaces an older one, only once it is complete.
func (r *Runner) Quarantine(ctx context.Context, request Request, path string) (rules.Result, error) {
	out := &quarantineFile{}
	extension := strings.ToLower(filepath.Ext(path))
	switch extension {
	case ".jsonl":
		out.format = &jsonLines{}
	case ".csv":
		out.format = &csvLines{}
	case ".parquet":
		out.format = &jsonLines{staging: true}
	default:
		return rules.Result{}, rules.Errorf(rules.ErrInvalid, "the quarantine file %s must end in .jsonl, .csv or .parquet", path)
	}
	partial := filepath.Join(filepath.Dir(path), ".dqstudio-"+rand.Text())
	var err error
	if out.file, err = os.OpenFile(partial, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666); err != nil {
		return rules.Result{}, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial)
	result, err := r.quarantine(ctx, request, out)
	if err = errors.Join(err, out.file.Close()); err != nil {
		return result, err
	}
	if extension == ".parquet" {
		staged := partial
		partial += extension
		defer os.Remove(partial)
		if err := writeParquet(ctx, staged, out.columns, partial); err != nil {
			return result, fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	return result, os.Rename(partial, path)
}

func (r *Runner) quarantine(ctx context.Context, request Request, out *quarantineFile) (rules.Result, error) {
	j, err := r.start(ctx, request)
	if err != nil {
		return rules.Result{}, err
	}
	out.entries = entriesOf(j.reasons(uuid.NewString()))
	result, err := j.run(out, func(p *part) (plan.Counts, error) { return j.countFetched(p, out.add) })
	if err != nil {
		return result, err
	}
	return result, out.buffer.Flush()
}

// countFetched reads the table once: the failing rows themselves give the counts of failures.
func (j *job) countFetched(p *part, each func(rules.Row) error) (plan.Counts, error) {
	scopes := p.steps
	if !p.reshaped() {
		scopes = lists.Map(p.steps, (*plan.Step).Cleared)
	}
	counts, err := j.scan(p, p.Plan, scopes)
	if err != nil || len(p.steps) == 0 {
		return counts, err
	}
	counts.ErrorRows, counts.WarningRows, counts.FailingRows = 0, 0, 0
	failed := make([]int64, len(j.checks))
	err = j.fetch(p, plan.Selection{Failing: p.steps}, plan.ForFiles, 0, func(row rules.Row) error {
		var isError, isWarning int64
		for _, failure := range row.Failures {
			failed[failure.Check]++
			if failure.Criticality == rules.CriticalityWarn {
				isWarning = 1
			} else {
				isError = 1
			}
		}
		counts.ErrorRows, counts.WarningRows, counts.FailingRows = counts.ErrorRows+isError, counts.WarningRows+isWarning, counts.FailingRows+1
		return each(row)
	})
	for i, step := range p.steps {
		counts.Failed[i] = failed[p.position[step]]
	}
	return counts, err
}

// rowWriter writes failing rows in a format.
type rowWriter struct {
	format  format
	buffer  *bufio.Writer
	columns []rules.Column
	entries []entry
}

func (w *rowWriter) begin(out io.Writer, columns []rules.Column) error {
	w.columns = append(slices.Clip(columns), rules.Column{Name: errorsColumn, Type: failuresType}, rules.Column{Name: warningsColumn, Type: failuresType})
	w.buffer = bufio.NewWriterSize(out, 1<<18)
	return w.format.header(w.buffer, w.columns)
}

func (w *rowWriter) add(row rules.Row) error {
	return w.format.row(w.buffer, append(row.Cells,
		failuresCell(w.entries, row.Failures, rules.CriticalityError), failuresCell(w.entries, row.Failures, rules.CriticalityWarn)))
}

// quarantineFile is the sink that writes a file.
type quarantineFile struct {
	rowWriter
	file *os.File
}

func (q *quarantineFile) start(columns []rules.Column) error {
	for _, name := range []string{errorsColumn, warningsColumn} {
		if placeOf(columns, name) >= 0 {
			return rules.Errorf(rules.ErrInvalid, "the table already has a column %s, which a quarantine file needs for itself", name)
		}
	}
	if _, err := q.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := q.file.Truncate(0); err != nil {
		return err
	}
	return q.begin(q.file, columns)
}
