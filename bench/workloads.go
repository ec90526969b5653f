package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"dqstudio/internal/warehouse"
)

// workload is one row of the comparison. Its first contender is the one that the ratios are of.
type workload struct {
	name, title string
	prepare     func(*stage) []contender
}

var workloads = []workload{
	{"duckdb", "20 rules, 6 million rows of Parquet", func(s *stage) []contender { return s.lineitem(s.sixMillion()) }},
	{"postgres", "The same in Postgres", (*stage).postgres},
	{"quarantine", "The same, writing every failing row", (*stage).quarantine},
	{"large", "20 rules, 60 million rows of Parquet", func(s *stage) []contender {
		return s.lineitem(s.data("large", s.tpch(10), "lineitem.parquet", "orders.parquet"))
	}},
	{"events", "15 rules, 5 million rows with text keys", (*stage).events},
	{"wide", "500 rules, 200 columns, 1 million rows", (*stage).wide},
	{"csv", "20 rules, 1 GB of CSV", func(s *stage) []contender {
		return s.lineitem(s.data("csv", s.tpch(1.3)+"COPY (FROM 'lineitem.parquet') TO 'lineitem.csv'", "lineitem.csv", "orders.parquet"))
	}},
	{"profile", "A full profile of 6 million rows of Parquet", func(s *stage) []contender { return s.profile(s.sixMillion()[0]) }},
	{"profile-wide", "A full profile of 200 columns, 1 million rows", func(s *stage) []contender {
		s.wide() // for its file
		return s.profile(s.path("wide", "wide.parquet"))
	}},
	{"small", "20 rules, 100 rows of CSV", func(s *stage) []contender {
		const script = "COPY (FROM 'lineitem.parquet' LIMIT 100) TO 'lineitem.csv'; COPY (FROM orders LIMIT 100) TO 'orders.csv'"
		return s.lineitem(s.data("small", s.tpch(0.01)+script, "lineitem.csv", "orders.csv"))
	}},
}

// The flags of lineitem/flags.sql.
const (
	everyFlag  = `COLUMNS('^[ew]\d+$')`
	anyError   = "e1 OR e2 OR e3 OR e4 OR e5 OR e6 OR e7 OR e8 OR e9 OR e10 OR e11 OR e12 OR e13 OR e14 OR e15 OR e16 OR e17"
	anyWarning = "w1 OR w2 OR w3"
)

func (s *stage) tpch(scale float64) string {
	return fmt.Sprintf("SET VARIABLE scale = %g;\n%s", scale, s.embedded("lineitem/make-data.sql"))
}

func (s *stage) sixMillion() []string {
	return s.data("", s.tpch(1), "lineitem.parquet", "orders.parquet")
}

func (s *stage) lineitem(files []string) []contender {
	counts := fmt.Sprintf("SELECT count(*), count_if(%s), count_if(%s), count_if(%s) FROM flags", everyFlag, anyError, anyWarning)
	return []contender{
		s.ours(s.embedded("lineitem/rules.yml"), files),
		s.baseline(views(files) + s.embedded("lineitem/flags.sql") + counts),
		s.sodaOnFiles(s.embedded("lineitem/soda.yml"), files),
	}
}

func (s *stage) events() []contender {
	files := s.data("events", s.embedded("events/make-data.sql"), "events.parquet", "users.parquet")
	return []contender{
		s.ours(s.embedded("events/rules.yml"), files),
		s.baseline(views(files) + s.embedded("events/counts.sql")),
		s.sodaOnFiles(s.embedded("events/soda.yml"), files),
	}
}

// quarantine leaves out Soda Core, which does not write failing rows.
func (s *stage) quarantine() []contender {
	files := s.sixMillion()
	writing := s.ours(s.embedded("lineitem/rules.yml"), files, "--quarantine", "ours.jsonl")
	writing.read = withLinesOf(filepath.Join(s.dir, "ours.jsonl"), readOurs)
	counting := s.ours(s.embedded("lineitem/rules.yml"), files)
	counting.name += ", counting only"
	byHand := s.baseline(fmt.Sprintf("%sCOPY (%s FROM flags WHERE %s OR %s) TO 'baseline.jsonl'", views(files), s.embedded("lineitem/flags.sql"), anyError, anyWarning))
	byHand.read = withLinesOf(filepath.Join(s.dir, "baseline.jsonl"), func([]byte) (counts, error) { return counts{}, nil })
	return []contender{writing, counting, byHand}
}

// views names each file after its stem.
func views(files []string) string {
	var script strings.Builder
	for _, file := range files {
		stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		fmt.Fprintf(&script, "CREATE VIEW %s AS FROM %s;\n", stem, warehouse.QuoteText(file))
	}
	return script.String()
}
