package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/observakit"
)

type contractValidateCommand struct {
	Paths  []string `arg:"" optional:"" name:"path" help:"Files, or folders to search. Without any, the folder that the kit.yml names."`
	Config string   `placeholder:"kit.yml" env:"OBSERVAKIT_CONFIG" help:"An ObservaKit kit.yml to check as well."`
	dbtFlags

	terminal       console
	valid, invalid int
}

func (c *contractValidateCommand) Run(terminal console) error {
	c.terminal = terminal
	options := formats.Options{DBT: c.options()}
	if c.Config != "" || len(c.Paths) == 0 {
		kit, err := c.checkKit(cmp.Or(c.Config, "config/kit.yml"))
		if err != nil {
			return err
		}
		options.FreshnessColumn = kit.FreshnessColumn
	}
	for _, root := range c.Paths {
		paths, err := formats.Find(root)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if err := c.check(path, path != root, options); err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(terminal.out, "\nValid contracts: %d. Invalid contracts and files: %d.\n", c.valid, c.invalid)
	if c.invalid > 0 {
		return errAnswerIsNo
	}
	return nil
}

// readKit returns a kit with its folder of contracts as a path from here.
func readKit(path string) (observakit.Kit, error) {
	text, err := readBounded(path)
	if err != nil {
		return observakit.Kit{}, err
	}
	kit, err := observakit.ReadKit([]byte(text), os.Getenv)
	if kit.Folder = cmp.Or(kit.Folder, "config/contracts"); !filepath.IsAbs(kit.Folder) {
		// ObservaKit runs in the folder above config/, where its kit.yml usually is.
		candidates := []string{filepath.Join(filepath.Dir(path), "..", kit.Folder), filepath.Join(filepath.Dir(path), kit.Folder), kit.Folder}
		i := slices.IndexFunc(candidates, func(folder string) bool { _, err := os.Stat(folder); return err == nil })
		kit.Folder = ""
		if i >= 0 {
			kit.Folder = candidates[i]
		}
	}
	return kit, err
}

func (c *contractValidateCommand) checkKit(path string) (observakit.Kit, error) {
	kit, err := readKit(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable && c.Config == "" {
		return kit, fmt.Errorf("%w (name files of contracts, or a kit.yml with --config)", err)
	} else if unreadable {
		return kit, err
	}
	for _, section := range []string{"warehouse", "freshness"} {
		if err == nil && !slices.Contains(kit.Sections, section) {
			kit.Problems = append(kit.Problems, rules.Problem{Warning: true, Message: "there is no " + section + " section, which ObservaKit expects"})
		}
	}
	if c.report(path, append(kit.Problems, rules.ProblemsOf(err)...)) {
		fmt.Fprintf(c.terminal.out, "valid    %s: sections %s\n", path, strings.Join(kit.Sections, ", "))
	}
	if len(c.Paths) == 0 && kit.Folder != "" {
		c.Paths = []string{kit.Folder}
	}
	return kit, nil
}

// check validates one file. One that was only found in a folder need not be a contract.
func (c *contractValidateCommand) check(path string, found bool, options formats.Options) error {
	file, err := formats.ReadFile(path, options)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	} else if errors.Is(err, formats.ErrNoContract) && found {
		printProblems(c.terminal.err, path, rules.Problems{{Warning: true, Message: "skipped, since it is not a data contract"}})
		return nil
	}
	if !c.report(path, append(file.Problems, rules.ProblemsOf(err)...)) {
		return nil
	}
	for _, entry := range file.Entries {
		if read := entry.Contract(); c.report(path, read.Problems) {
			c.valid++
			fmt.Fprintf(c.terminal.out, "valid    %s: %s\n", path, printable(summaryOf(read)))
		}
	}
	for _, model := range file.ModelsWithout() {
		fmt.Fprintf(c.terminal.out, "none     %s: the model %s has no contract\n", path, printable(model))
	}
	return nil
}

// report prints problems, and reports whether all of them are warnings.
func (c *contractValidateCommand) report(path string, problems rules.Problems) bool {
	printProblems(c.terminal.err, path, problems)
	blocking := problems.Blocking()
	if len(blocking) > 0 {
		c.invalid++
		fmt.Fprintf(c.terminal.out, "INVALID  %s: %s\n", path, printable(blocking[0].String()))
	}
	return len(blocking) == 0
}

func summaryOf(c contract.Contract) string {
	tally := contract.Tally{}.Add(contract.Ledger(c.Notes, nil))
	for _, table := range c.Tables {
		tally.Add(contract.Ledger(table.Clauses, nil))
	}
	return fmt.Sprintf("%s %s; clauses: %d to check, %d that cannot be evaluated, %d descriptive", c.Format.Title(),
		strings.TrimSpace(c.ID+" "+c.Version), tally[contract.Unchecked], tally[contract.NotEvaluated], tally[contract.Descriptive])
}
