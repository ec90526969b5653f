// Package parquet writes flat, uncompressed Parquet for DuckDB to read back. Row groups are written
// from many goroutines at once and still keep their order, which makes it several times faster than
// loading the same rows into a DuckDB table.
package parquet

import (
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"sync"

	"dqstudio/rules"
)

const magic = "PAR1"

// Writer writes one file. It is safe for concurrent use.
type Writer struct {
	file io.WriterAt

	mu     sync.Mutex
	size   int64
	groups map[int]rowGroup
}

type rowGroup struct {
	rows, bytes int64
	chunks      [][]byte
}

// NewWriter writes to an empty file.
func NewWriter(file io.WriterAt) *Writer {
	return &Writer{file: file, size: int64(len(magic)), groups: map[int]rowGroup{}}
}

// WriteGroup writes columns of equal length as the row group at position, and uses them up.
func (w *Writer) WriteGroup(position int, columns []*Column) error {
	group := rowGroup{rows: int64(columns[0].rows)}
	if group.rows == 0 {
		return nil
	}
	chunks := make([]chunk, len(columns))
	for i, column := range columns {
		chunks[i] = column.chunk()
		group.bytes += chunks[i].size()
	}
	w.mu.Lock()
	offset := w.size
	w.size += group.bytes
	w.mu.Unlock()
	for _, chunk := range chunks {
		group.chunks = append(group.chunks, chunk.metadata(offset))
		for _, part := range [][]byte{append(chunk.dictionary, chunk.head...), chunk.column.values} {
			if _, err := w.file.WriteAt(part, offset); err != nil {
				return err
			}
			offset += int64(len(part))
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups[position] = group
	return nil
}

// Finish completes the file. It has the given columns, which are the first of those written.
func (w *Writer) Finish(columns []rules.Column) error {
	var groups [][]byte
	var rows int64
	for _, position := range slices.Sorted(maps.Keys(w.groups)) {
		group := w.groups[position]
		groups = append(groups, record{}.list(1, thriftStruct, group.chunks[:len(columns)]...).i64(2, group.bytes).i64(3, group.rows).end())
		rows += group.rows
	}
	footer := record{}.i32(1, 1).list(2, thriftStruct, schemaElements(columns)...).i64(3, rows).list(4, thriftStruct, groups...).end()
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	if _, err := w.file.WriteAt([]byte(magic), 0); err != nil {
		return err
	}
	_, err := w.file.WriteAt(footer, w.size)
	return err
}
