package main

import (
	"fmt"
	"path/filepath"
)

const sodaName = "Soda Core"

// contender is a command that does a workload, and the way to read its counts.
type contender struct {
	name    string
	command []string
	read    func(output []byte) (counts, error)
}

func (s *stage) ours(checks string, tables []string, flags ...string) contender {
	command := []string{s.Binary, "check", "--format", "json", "--rules", s.write("rules.yml", checks)}
	for _, table := range tables {
		command = append(command, "--table", table)
	}
	return contender{"dqstudio", append(command, flags...), readOurs}
}

// baseline's statement returns the number of rows, a count per rule, and then the rows with an error
// and with a warning.
func (s *stage) baseline(statement string, args ...string) contender {
	read := func(output []byte) (counts, error) { return readBaseline(output, []string{errorRows, warningRows}) }
	return contender{"Hand-written SQL", append([]string{s.path("baseline"), s.write("baseline.sql", statement)}, args...), read}
}

// sodaOnFiles gives Soda views of the files. Pointed at a file itself, it would first copy every
// row into a table, and be slower.
func (s *stage) sodaOnFiles(contract string, files []string) contender {
	s.duckdb("ATTACH 'views.duckdb'; USE views;\n" + views(files))
	return s.soda(contract, fmt.Sprintf("type: duckdb\nname: bench\nconnection: {database: %q}\n", filepath.Join(s.dir, "views.duckdb")))
}

func (s *stage) soda(contract, source string) contender {
	command := []string{s.sodaPath(), "contract", "verify", "--data-source", s.write("source.yml", source), "--contract", s.write("soda.yml", contract)}
	return contender{sodaName, command, readSoda}
}

// countsAgree checks each run's counts against the first one's.
func countsAgree(contenders []contender) func(int, []byte) error {
	var ours counts
	return func(i int, output []byte) error {
		found, err := contenders[i].read(output)
		if ours == nil {
			ours = found
		}
		if err == nil {
			err = found.agreeWith(ours)
		}
		if err != nil {
			return fmt.Errorf("%s: %w\n%.4000s", contenders[i].name, err, output)
		}
		return nil
	}
}
