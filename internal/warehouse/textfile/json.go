package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

// jsonFile is a file of JSON objects. Their keys are its columns.
type jsonFile struct {
	path, encoding string
	form           jsonForm
	keys           []string
	columns        map[string]*jsonColumn
}

type jsonColumn struct {
	position int
	shape
	// firstOf holds the first value of each kind, and firstTyped the first string that
	// could be taken for a number or a boolean.
	firstOf    map[jsonKinds]example
	firstTyped example
	// texts counts other strings, until there are so many that the rest need no look.
	texts int
}

func openJSON(ctx context.Context, path string, options rules.ReadOptions) (*source, error) {
	head, err := readHead(ctx, path, rules.ReadOptions{Encoding: options.Encoding})
	if err != nil {
		return nil, err
	}
	f := &jsonFile{path: path, encoding: options.Encoding, form: formOf(head), columns: map[string]*jsonColumn{}}
	objects, err := f.survey(ctx)
	if err != nil {
		return nil, err
	}
	src := &source{blocks: f.blocks, pointOnly: true, usualMark: '.'}
	src.reading.Used.Encoding = options.Encoding
	src.noteAccents(head, 1)
	src.nameColumns(f.keys)
	for i, key := range f.keys {
		src.columns[i].unnamed = false
		if question := f.columns[key].describe(&src.columns[i]); question != nil && fixedType(options, src.columns[i].name) == "" {
			src.reading.Questions = append(src.reading.Questions, *question)
		}
		if nested := src.columns[i].nested; objects == 1 && f.form != jsonArray && nested != nil && nested.Kind == rules.TypeArray && nested.Element.Kind == rules.TypeStruct {
			src.reading.Notes = append(src.reading.Notes, fmt.Sprintf("The file is one object, and so one row. To check the items of %s, save that array as a file of its own.", key))
		}
	}
	if objects == 1 && f.form != jsonArray && len(src.columns) > 1 && !slices.ContainsFunc(f.keys, func(key string) bool { return f.columns[key].kinds != jsonObject }) {
		src.reading.Notes = append(src.reading.Notes, "The file is one object, and so one row. If its keys are columns or rows, save it as an array of objects.")
	}
	return src, nil
}

// survey reads every record, since a key or a type may first appear in the last, and counts the objects.
func (f *jsonFile) survey(ctx context.Context) (objects int, err error) {
	var members memberReader
	var inner jsontext.Decoder
	var firstFault error
	err = f.records(ctx, func(r jsonRecord) error {
		if fault := members.read(r.text); fault != nil {
			if firstFault == nil {
				firstFault = refuse("", r.line, "%v", fault)
			}
			return nil //nolint:nilerr // The record is rejected when the rows are read.
		}
		objects++
		for _, m := range members.list {
			column := f.columns[string(m.key)]
			if column == nil {
				column = &jsonColumn{position: len(f.keys), firstOf: map[jsonKinds]example{}}
				f.keys, f.columns[string(m.key)] = append(f.keys, string(m.key)), column
			}
			if err := column.note(m.value, r.line, &inner); err != nil {
				return err
			}
		}
		if len(f.keys) > maxColumns {
			return refuse("", r.line, "the objects have more than %d different keys: each row must be an object whose keys are the columns", maxColumns)
		}
		return nil
	})
	if err == nil && len(f.keys) == 0 {
		if err = firstFault; err == nil {
			err = refuse("", 0, "it is empty")
		}
	}
	return objects, err
}

func (c *jsonColumn) note(value jsontext.Value, line int64, decoder *jsontext.Decoder) error {
	kind := kindsByToken[value.Kind()]
	if kind&^c.kinds != 0 {
		c.firstOf[kind] = example{line, excerpt(value)}
	}
	c.kinds |= kind
	switch {
	case kind == jsonList || kind == jsonObject:
		decoder.Reset(bytes.NewBuffer(value))
		return c.add(decoder)
	case kind == jsonString && c.firstTyped.line == 0 && c.texts < plainlyText:
		if parsed := kindOf(unquoted(value)); parsed.Has(cell.Number | cell.Boolean) {
			c.firstTyped = example{line, excerpt(value)}
		} else if parsed != cell.Blank {
			c.texts++
		}
	}
	return nil
}

// describe says what the column can hold, and asks if its values are of different kinds.
func (c *jsonColumn) describe(column *sourceColumn) *rules.Question {
	switch {
	case c.kinds&^jsonString == 0:
		column.holds = textOrDates
		return nil
	case c.kinds&(jsonList|jsonObject) == 0 && c.firstTyped.line == 0:
		return nil // Numbers or booleans, perhaps with words among them, are judged as in any file.
	}
	column.holds = onlyText
	kinds := c.kinds &^ jsonOpaque
	if kinds&(kinds-1) == 0 {
		if typ := c.typ(); typ.Kind != rules.TypeString {
			column.nested = &typ
		}
		return nil
	}
	if c.firstTyped.line > 0 {
		c.firstOf[jsonString] = c.firstTyped
	}
	rest := kinds & (kinds - 1)
	one, other := c.firstOf[kinds&-kinds], c.firstOf[rest&-rest]
	return new(ask(optionTypes, column.name, one.line, "%s is read as text, since it holds both %s and %s (line %d): set the column's type", column.name, one.text, other.text, other.line))
}

func (f *jsonFile) blocks(ctx context.Context, size int, each func(block) error) error {
	var batch []jsonRecord
	filled := 0
	flush := func() error {
		records := batch
		batch, filled = nil, 0
		return each(func(s *sink) error { return f.read(records, s) })
	}
	err := f.records(ctx, func(r jsonRecord) error {
		batch = append(batch, jsonRecord{r.line, bytes.Clone(r.text)})
		if filled += max(len(r.text), bytesPerCell*len(f.keys)); filled < size {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func (f *jsonFile) read(records []jsonRecord, s *sink) error {
	var members memberReader
	cells := make([][]byte, len(f.keys))
	for _, r := range records {
		if fault := members.read(r.text); fault != nil {
			s.reject(r.line, r.text, "%v", fault)
			continue
		}
		clear(cells)
		for _, m := range members.list {
			column := f.columns[string(m.key)]
			switch {
			case column == nil:
				return errors.New("the file changed")
			case m.value.Kind() == '"':
				cells[column.position] = unquoted(m.value)
			case m.value.Kind() != 'n':
				cells[column.position] = m.value
			}
		}
		s.row(r.line, cells)
	}
	return nil
}
