package folder

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partition is a column that Hive-style folders hold, as year=2024 does.
type Partition struct {
	Name string
	// Kind is bigint or date if every value is plainly one, and else string.
	Kind rules.TypeKind
	// Values holds a value for each of the source's files. "" is NULL.
	Values []string
}

// Partitions returns the columns in the names of the folders below the source's own.
func (s Source) Partitions() []Partition {
	var partitions []Partition
	for i, file := range s.Files {
		for dir := range strings.SplitSeq(filepath.Dir(strings.TrimPrefix(file, s.Path)), string(filepath.Separator)) {
			name, value, ok := strings.Cut(dir, "=")
			if name = unescaped(name); !ok || name == "" {
				continue
			}
			at := slices.IndexFunc(partitions, func(p Partition) bool { return strings.EqualFold(p.Name, name) })
			if at < 0 {
				at, partitions = len(partitions), append(partitions, Partition{Name: name, Values: make([]string, len(s.Files))})
			}
			if value != nullPartition {
				partitions[at].Values[i] = unescaped(value)
			}
		}
	}
	for i := range partitions {
		partitions[i].Kind = kindOf(partitions[i].Values)
	}
	return partitions
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func kindOf(values []string) rules.TypeKind {
	var traits cell.Traits
	var value cell.Value
	for _, text := range values {
		value.Parse([]byte(text))
		traits |= value.Traits &^ cell.Blank
	}
	switch traits {
	case cell.Number:
		return rules.TypeBigInt
	case cell.Date | cell.ISO:
		return rules.TypeDate
	}
	return rules.TypeString
}
