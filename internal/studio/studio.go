// Package studio holds the operations that pages and the API share. It is the only place that
// decides what a caller may do.
package studio

import (
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"dqstudio/internal/export"
	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/store"
)

// Config is what a studio is made of.
type Config struct {
	State   *store.State
	Results *store.Results
	// Engines holds the engine of each catalog, by its lower-case name or under AnyCatalog.
	Engines map[string]warehouse.Engine
	// UploadDir is the folder behind the uploads catalog; "" turns uploads off.
	UploadDir  string
	AdminGroup string
	// Platform and its Workspace are set inside a Databricks App, and only there.
	Platform  *Platform
	Workspace *workspace.Workspace

	Exports     export.Places
	Monitoring  MonitoringConfig
	Suggestions SuggestionConfig
	Contracts   ContractConfig
}

// AnyCatalog is the key of an engine that serves every catalog that no other does.
const AnyCatalog = "*"

// Studio is the services, one for each subject.
type Studio struct {
	// Platform is nil outside a Databricks App.
	Platform  *Platform
	Access    *Access
	Settings  *Settings
	Tables    *Tables
	Reviews   *Reviews
	Rules     *Rules
	Runs      *Runs
	Exports   *Exports
	Pipelines *Pipelines
	Schemas   *Schemas
	Lineage   *Lineage
	monitoringServices
	suggestionServices
	contractServices
}

// New wires the services together.
func New(config Config) *Studio {
	checker := runner.New()
	tables := &Tables{state: config.State, engines: config.Engines, uploadDir: config.UploadDir, runner: checker}
	runs := newRuns(config.State, config.Results)
	ruleKind := newRuleKind(config.State, tables, checker)
	reviews := &Reviews{state: config.State, runs: runs, kinds: map[rules.Kind]kind{rules.KindRule: ruleKind}}
	s := &Studio{
		Access:   &Access{state: config.State, adminGroup: config.AdminGroup, platform: config.Platform},
		Platform: config.Platform,
		Settings: &Settings{state: config.State},
		Tables:   tables,
		Reviews:  reviews,
		Rules:    &Rules{ruleKind: ruleKind, reviews: reviews, runs: runs},
		Runs:     runs,
	}
	s.Exports = newExports(config.State, s.Rules, config.Exports)
	reviews.onChange = append(reviews.onChange, s.Exports.afterApproval)
	s.wireMasking(config)
	s.wireMonitoring(config)
	s.wireSuggestions(config)
	s.wireContracts(config)
	s.wirePipelines(config)
	s.wireSchemas(config)
	return s
}

// Close stops the runs and exports that are under way, and hands the scheduled runs on to the next process.
func (s *Studio) Close() {
	s.Exports.close()
	s.Runs.close()
}

var lastTick atomic.Int64

// now never gives the same microsecond twice, so that times alone keep a process's changes in order.
func now() time.Time {
	for {
		last := lastTick.Load()
		if next := max(time.Now().UnixMicro(), last+1); lastTick.CompareAndSwap(last, next) {
			return time.UnixMicro(next).UTC()
		}
	}
}

func entry(actor string, action rules.Action, subject rules.Subject, summary string) rules.AuditEntry {
	return rules.AuditEntry{At: now(), Actor: actor, Action: action, Subject: subject, Summary: summary}
}

// everywhere is the scope of a permission that cannot be limited to some tables.
var everywhere rules.Scope

// oneLine trims a short name from a form, and refuses one that is too long or spans lines.
func oneLine(field, text string) (string, error) {
	const longest = 200
	if text = strings.TrimSpace(text); utf8.RuneCountInString(text) > longest || strings.ContainsFunc(text, unicode.IsControl) {
		return "", rules.InvalidField(field, "Keep this to one line of at most %d characters.", longest)
	}
	return text, nil
}
