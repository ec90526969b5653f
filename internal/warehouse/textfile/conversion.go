package textfile

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"dqstudio/internal/warehouse/parquet"
	"dqstudio/rules"
)

const (
	// blockBytes of text become one row group.
	blockBytes = 8 << 20
	guessBytes = 256 << 10
	// maxWorkers bounds memory, at about three blocks a worker.
	maxWorkers = 12
)

// errEnough stops a source whose remaining blocks are not wanted.
var errEnough = errors.New("enough blocks")

// conversion is a source and the options by which it is read.
type conversion struct {
	*source
	options      rules.ReadOptions
	missingWords []string
	// fixed holds the type that the options give each column, or "".
	fixed     []rules.TypeKind
	blockSize int
	// written lists the columns whose text is kept beside their values.
	written []int
}

func newConversion(src *source, options rules.ReadOptions, blockSize int) *conversion {
	c := &conversion{source: src, options: options, missingWords: missingWords(options), blockSize: blockSize}
	for _, column := range src.columns {
		c.fixed = append(c.fixed, fixedType(options, column.name))
	}
	return c
}

func fixedType(options rules.ReadOptions, column string) rules.TypeKind {
	kind, ok := options.Types[column]
	for name := range options.Types {
		if !ok && strings.EqualFold(name, column) {
			kind = max(kind, options.Types[name])
		}
	}
	return kind
}

// guess plans the columns from the first rows.
func (c *conversion) guess(ctx context.Context) ([]plan, error) {
	plans := make([]plan, len(c.columns))
	for i := range plans {
		plans[i].kind = rules.TypeString
	}
	s := c.newSink(plans)
	s.reset()
	err := c.blocks(ctx, min(guessBytes, c.blockSize), func(read block) error {
		if err := read(s); err != nil {
			return err
		}
		return errEnough
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return c.decide(&s.findings).plans, nil
}

// readAll reads the blocks side by side, and writes each as a row group.
func (c *conversion) readAll(ctx context.Context, plans []plan, writer *parquet.Writer) (*findings, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	idle := make(chan *sink, workers)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var mu sync.Mutex
	all := new(newFindings(len(plans)))
	readBlock := func(position int, read block) (err error) {
		defer func() {
			if cause := recover(); cause != nil { // Or one odd file could end the server.
				err = fmt.Errorf("reading rows: %v", cause)
			}
		}()
		var s *sink
		select {
		case s = <-idle:
		default:
			s = c.newSink(plans)
		}
		defer func() { idle <- s }()
		s.reset()
		if err := read(s); err != nil {
			return err
		}
		mu.Lock()
		all.merge(&s.findings)
		mu.Unlock()
		return writer.WriteGroup(position, s.outputs)
	}
	count := 0
	err := c.blocks(ctx, c.blockSize, func(read block) error {
		position := count
		count++
		group.Go(func() error { return readBlock(position, read) })
		return ctx.Err()
	})
	if failed := group.Wait(); failed != nil {
		return nil, failed
	}
	return all, err
}
