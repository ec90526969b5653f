package studio

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

// ExportFormat is how live rules are written.
type ExportFormat string

// The formats. A checks file does not name its table, so a zip holds one YAML file for each.
const (
	ExportYAML ExportFormat = "yaml"
	ExportJSON ExportFormat = "json"
	ExportZip  ExportFormat = "zip"
)

// Export is a file of live rules.
type Export struct {
	Filename, ContentType string
	Content               []byte
	// Notice is what the file's reader should know about it, or "".
	Notice string
}

const toleranceNotice = "Some rules have a tolerance in user_metadata. DQX ignores it, and flags every failing row."

type tableRules struct {
	table rules.TableName
	rules []rules.Rule
}

// Export writes the live versions of the rules that match a filter.
func (r *Rules) Export(ctx context.Context, caller rules.Caller, filter rules.DocumentFilter, format ExportFormat) (Export, error) {
	export := Export{Filename: "dqx-rules." + string(format), ContentType: "application/" + string(format)}
	if !filter.Table.IsZero() {
		export.Filename = exportName(filter.Table, format)
	}
	groups, err := r.liveByTable(ctx, caller, filter)
	if err != nil {
		return export, err
	}
	var all []rules.Rule
	for _, group := range groups {
		all = append(all, group.rules...)
	}
	if slices.ContainsFunc(all, rules.Rule.HasTolerance) {
		export.Notice = toleranceNotice
	}
	if len(groups) > 1 && format != ExportZip {
		export.Notice = strings.TrimSpace("This holds several tables' rules, and a pipeline would apply them all to one. Name a table, or ask for a zip. " + export.Notice)
	}
	switch format {
	case ExportYAML:
		export.Content = checksFile(groups...)
	case ExportJSON:
		export.Content = dqx.JSON(all)
	case ExportZip:
		export.Content, err = zipOfChecksFiles(groups)
	default:
		err = rules.InvalidField("format", "The formats are yaml, json and zip.")
	}
	return export, err
}

func (r *Rules) liveByTable(ctx context.Context, caller rules.Caller, filter rules.DocumentFilter) ([]tableRules, error) {
	// An empty file must never stand in for a refusal or a mistyped name: a pipeline would load it and check nothing.
	if !filter.Table.IsZero() && !filter.Table.IsCrossTable() {
		if err := caller.Require(rules.MayView, filter.Table.Scope()); err != nil {
			return nil, err
		}
	}
	filter.Status, filter.Paging = rules.StatusLive, rules.Paging{}
	live, err := r.state.Documents(ctx, ruleQuery(caller, rules.MayView, filter))
	if err == nil && len(live.Items) == 0 {
		err = r.tables.mustExist(ctx, filter.Table)
	}
	slices.SortFunc(live.Items, func(a, b rules.Document) int {
		if order := strings.Compare(a.Approved.Table.Key(), b.Approved.Table.Key()); order != 0 {
			return order
		}
		return a.CreatedAt.Compare(b.CreatedAt)
	})
	var groups []tableRules
	for _, d := range live.Items {
		if len(groups) == 0 || !groups[len(groups)-1].table.Is(d.Approved.Table) {
			groups = append(groups, tableRules{table: d.Approved.Table})
		}
		group := &groups[len(groups)-1]
		group.rules = append(group.rules, check.Exported(group.table, r.parse(d.Approved).rule))
	}
	return groups, err
}

func checksFile(groups ...tableRules) []byte {
	if len(groups) == 0 {
		return dqx.YAML(nil)
	}
	var file []byte
	for _, group := range groups {
		file = fmt.Appendf(file, "# Live rules of %q\n", group.table.String())
		if slices.ContainsFunc(group.rules, rules.Rule.HasTolerance) {
			file = fmt.Appendf(file, "# %s\n", toleranceNotice)
		}
		file = append(file, dqx.YAML(group.rules)...)
	}
	return file
}

func zipOfChecksFiles(groups []tableRules) ([]byte, error) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, group := range groups {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: exportName(group.table, ExportYAML), Method: zip.Deflate, Modified: now()})
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(checksFile(group)); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return content.Bytes(), err
}

// exportName escapes the table's name, so that it is never a path and never another table's.
func exportName(table rules.TableName, format ExportFormat) string {
	name := strings.Replace(table.String(), rules.CrossTableCatalog+"/", rules.CrossTableCatalog+".", 1)
	return url.QueryEscape(name) + "." + string(format)
}
