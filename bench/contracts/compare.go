//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dqstudio/bench/harness"
)

// verdicts gives "pass", "warn" or "fail" for each check, by our name for it.
type verdicts map[string]string

// record keeps the gravest verdict of the checks that share a name.
func (v verdicts) record(name, verdict string) {
	order := []string{"", "pass", "warn", "fail"}
	if slices.Index(order, verdict) > slices.Index(order, v[name]) {
		v[name] = verdict
	}
}

// ourVerdicts names each check after its table. A table's own name holds the verdict on its columns and constraints.
func (b bench) ourVerdicts(ctx context.Context, dir string, command []string, isTest func(name string) bool) (verdicts, error) {
	output, _, err := harness.Execute(ctx, dir, command...)
	var result struct {
		Checks []struct{ Name, Table, Status, Criticality, Reason string }
	}
	if err = cmp.Or(err, json.Unmarshal(output, &result)); err != nil {
		return nil, err
	}
	found := verdicts{}
	for _, check := range result.Checks {
		verdict := map[string]string{"passed error": "pass", "passed warn": "pass", "failed warn": "warn", "failed error": "fail"}[check.Status+" "+check.Criticality]
		if verdict == "" {
			return nil, fmt.Errorf("%s is %s: %s", check.Name, check.Status, check.Reason)
		} else if isTest(check.Name) {
			found.record(check.Name, verdict)
		} else {
			found.record(check.Table, verdict)
		}
	}
	return found, nil
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	return cmp.Or(err, json.Unmarshal(data, into))
}

// ourNames gives, for each type of datacontract-cli's checks, how our name for it ends.
var ourNames = map[string]string{
	"field_required": "_is_null", "field_primary_key_required": "_is_null", "field_unique": "_not_unique", "field_primary_key_unique": "_not_unique",
	"field_minimum": "_below_minimum", "field_maximum": "_above_maximum", "field_not_equal": "_above_maximum", "field_min_length": "_too_short",
	"field_regex": "_invalid_pattern", "field_relationships": "_foreign_key",
}

func datacontractVerdicts(dir string) (verdicts, error) {
	var run struct {
		Checks []struct{ Type, Model, Field, QualityID, Result, Reason string }
	}
	found, err := verdicts{}, readJSON(filepath.Join(dir, "datacontract.json"), &run)
	for _, check := range run.Checks {
		name := cmp.Or(check.QualityID, check.Field+ourNames[check.Type])
		if level, isLevel := strings.CutPrefix(check.Type, "servicelevel"); isLevel {
			name = check.Model + level
		} else if check.Type == "field_is_present" || check.Type == "field_type" {
			name = check.Model + "_schema_validation"
		}
		if strings.HasPrefix(check.Reason, "Error") {
			return nil, fmt.Errorf("datacontract could not evaluate %s: %s", name, check.Reason)
		}
		found.record(name, map[string]string{"passed": "pass", "failed": "fail"}[check.Result]) // It only warns that it cannot check a Parquet file's types.
	}
	return found, err
}

func dbtVerdicts(dir string) (verdicts, error) {
	var run struct {
		Results []struct {
			ID     string `json:"unique_id"`
			Status string
		}
	}
	found, err := verdicts{}, readJSON(filepath.Join(dir, "target", "run_results.json"), &run)
	for _, result := range run.Results {
		found.record(strings.Split(result.ID, ".")[2], cmp.Or(map[string]string{"success": "pass", "error": "fail"}[result.Status], result.Status))
	}
	return found, err
}

// knownDifferences are the checks on which we differ on purpose.
var knownDifferences = map[string]string{
	"no_repeated_invoices": "two NULLs are a repeated value here, as in datacontract-cli 1.1, and are not in 1.2",
}

func agree(peer string, ours, theirs verdicts, faulty bool) error {
	var errs []error
	agreed, failing := 0, 0
	for name, verdict := range ours {
		switch {
		case verdict == theirs[name]:
			agreed++
			if verdict != "pass" {
				failing++
			}
		case knownDifferences[name] != "":
			fmt.Printf("%s differs on %s: %s.\n", peer, name, knownDifferences[name])
		default:
			errs = append(errs, fmt.Errorf("%s: we say %s, and %s says %q", name, verdict, peer, theirs[name]))
		}
	}
	if len(ours) != len(theirs) {
		errs = append(errs, fmt.Errorf("we have the checks %v, and %s has %v", ours, peer, theirs))
	}
	fmt.Printf("%s agrees on %d of %d checks, of which %d do not pass (faults planted: %t).\n", peer, agreed, len(ours), failing, faulty)
	return errors.Join(errs...)
}

// compare fails unless each of our verdicts is the other tool's.
func (b bench) compare(ctx context.Context, dir string, faulty bool) error {
	for _, command := range [][]string{b.datacontract(), b.dbt("build")} {
		if _, _, err := harness.Execute(ctx, dir, command...); err != nil {
			return err
		}
	}
	// dbt leaves no table where it refuses a model, so ours are the rows that those models select.
	if err := writeModels(ctx, dir); err != nil {
		return err
	}
	cli, cliErr := datacontractVerdicts(dir)
	dbt, dbtErr := dbtVerdicts(dir)
	odcs, odcsErr := b.ourVerdicts(ctx, dir, b.ours(odcsFile), func(string) bool { return true })
	models, modelsErr := b.ourVerdicts(ctx, dir, b.ours(manifestFile), func(name string) bool { return dbt[name] != "" })
	if err := errors.Join(cliErr, dbtErr, odcsErr, modelsErr); err != nil {
		return err
	}
	return errors.Join(agree("datacontract-cli", odcs, cli, faulty), agree("dbt", models, dbt, faulty))
}

func writeModels(ctx context.Context, dir string) error {
	models, err := filepath.Glob(filepath.Join(dir, "models", "*.sql"))
	for _, path := range models {
		name := strings.TrimSuffix(filepath.Base(path), ".sql") + ".parquet"
		if _, statErr := os.Stat(filepath.Join(dir, name)); statErr == nil {
			continue
		}
		query, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr, runSQL(ctx, dir, fmt.Sprintf("COPY (%s) TO '%s'", query, name)))
	}
	return err
}
