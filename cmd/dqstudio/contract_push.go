package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"dqstudio/handlers"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/contract/registry"
)

const tokenVariable = "DQX_TOKEN"

type contractPushCommand struct {
	Paths   []string      `arg:"" name:"path" help:"Contracts, dbt manifests, or folders of them."`
	Server  string        `required:"" env:"DQX_SERVER" placeholder:"URL" help:"The studio. The token of an author goes in DQX_TOKEN."`
	Table   []string      `sep:"none" placeholder:"NAME=TABLE" help:"The studio's table for one of the contract's. Without it, the earlier version's, or the one of that name."`
	Catalog string        `placeholder:"NAME" help:"Look in this catalog instead of the contract's."`
	Schema  string        `placeholder:"NAME" help:"Look in this schema instead of the contract's."`
	Comment string        `short:"m" help:"A note for the reviewer, such as the commit's message."`
	Draft   bool          `help:"Save drafts, and submit nothing."`
	DryRun  bool          `help:"Say what would happen, and save nothing."`
	Timeout time.Duration `default:"10m" help:"How long to wait for the studio, for each file."`
	contractFileFlags

	server *url.URL
}

func (c *contractPushCommand) Run(ctx context.Context, terminal console) (err error) {
	if c.server, err = url.Parse(c.Server); err != nil || c.server.Scheme != "http" && c.server.Scheme != "https" {
		return errors.New("--server starts with https:// or http://, as in https://dq.example.com")
	}
	if os.Getenv(tokenVariable) == "" {
		return errors.New("put a token in " + tokenVariable + ": make one on your account page, or with dqstudio token create")
	}
	var verdict error
	for _, root := range c.Paths {
		paths, err := formats.Find(root)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if path != root {
				if _, err := formats.ReadFile(path, formats.Options{}); errors.Is(err, formats.ErrNoContract) {
					continue
				}
			}
			if err := c.push(ctx, terminal, path); errors.Is(err, errAnswerIsNo) {
				verdict = err
			} else if err != nil {
				return err
			}
		}
	}
	return verdict
}

func (c *contractPushCommand) request(ctx context.Context, file *os.File) (*http.Request, error) {
	address := c.server.JoinPath("api/v1/contracts")
	address.RawQuery = url.Values{
		"filename": {filepath.Base(file.Name())}, "submit": {strconv.FormatBool(!c.Draft)}, "dry_run": {strconv.FormatBool(c.DryRun)}, "comment": {c.Comment},
		"table": c.Table, "catalog": {c.Catalog}, "schema": {c.Schema}, "select": c.patterns(), "freshness_column": {c.FreshnessColumn},
		"ingest_contracts": {strconv.FormatBool(c.IngestContracts)}, "contract_test_tag": {c.ContractTestTag},
		"ingest_column_constraints_as_assertions": {strconv.FormatBool(c.Constraints)},
	}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), file)
	if err == nil {
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(os.Getenv(tokenVariable)))
		request.Header.Set("Content-Type", "application/yaml")
	}
	return request, err
}

func (c *contractPushCommand) push(ctx context.Context, terminal console, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("it did not answer within %s", c.Timeout))
	defer cancel()
	request, err := c.request(ctx, file)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s cannot be reached: %w", c.server.Redacted(), failed.Err)
	}
	defer response.Body.Close()
	var answer struct {
		handlers.ContractImportResult
		Detail string `json:"detail"`
	}
	switch err := json.NewDecoder(response.Body).Decode(&answer); {
	case err != nil:
		return fmt.Errorf("%s answered %s, and not as a studio does", c.server.Redacted(), response.Status)
	case response.StatusCode == http.StatusUnprocessableEntity:
		fmt.Fprintf(terminal.out, "REFUSED    %s: %s\n", path, printable(answer.Detail))
		return errAnswerIsNo
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: %s", path, cmp.Or(answer.Detail, response.Status))
	}
	return c.print(terminal, answer.Items)
}

func (c *contractPushCommand) print(terminal console, items []handlers.ContractImportItem) (verdict error) {
	for _, item := range items {
		label, rest := string(item.Outcome), ""
		if item.Outcome == registry.Refused {
			label, rest, verdict = "REFUSED", ": "+item.Reason, errAnswerIsNo
		} else if item.Contract != nil && !c.DryRun {
			rest = fmt.Sprintf(": version %d is %s, %s", item.Contract.Version, strings.ReplaceAll(string(item.Contract.Status), "_", " "), c.server.JoinPath("contracts", item.Contract.ID).Redacted())
		}
		fmt.Fprintf(terminal.out, "%-10s %s\n", label, printable(item.ContractID+rest))
		for _, change := range item.Changes {
			if change.Breaking && item.Outcome != registry.Unchanged {
				fmt.Fprintf(terminal.out, "           breaking: %s\n", printable(change.Description))
			}
		}
		printProblems(terminal.err, item.ContractID, item.Problems)
		for _, table := range item.MissingTables {
			fmt.Fprintf(terminal.err, "warning: %s: the studio has no table %s; choose one with --table NAME=TABLE\n", printable(item.ContractID), printable(table))
		}
	}
	return verdict
}
