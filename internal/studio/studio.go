// Package studio holds the operations that pages and the API share. It is the only place that
// decides what a caller may do.
package studio

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"dqstudio/internal/alert"
	"dqstudio/internal/assist"
	"dqstudio/internal/export"
	"dqstudio/internal/runner"
	"dqstudio/internal/telemetry"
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

	Exports export.Places
	Alerts  alert.Config
	// Model is nil where the built-in reader does all the reading.
	Model     *assist.Model
	Contracts ContractConfig
}

// ContractConfig is what data contracts need.
type ContractConfig struct {
	// Folder holds contracts that are reviewed elsewhere, and are live here as they are.
	Folder ContractFolder
	// APIKey lets ObservaKit's scripts in, as OBSERVAKIT_API_KEY does there.
	APIKey string
}

// AnyCatalog is the key of an engine that serves every catalog that no other does.
const AnyCatalog = "*"

// Studio is the services, one for each subject.
type Studio struct {
	// Platform is nil outside a Databricks App.
	Platform *Platform
	Access   *Access
	Settings *Settings
	Tables   *Tables

	Reviews   *Reviews
	Rules     *Rules
	Contracts *Contracts
	Schemas   *Schemas
	Pipelines *Pipelines
	Lineage   *Lineage
	Exports   *Exports

	Profiles    *Profiles
	Suggestions *Suggestions
	Library     *Library

	Runs       *Runs
	Schedules  *Schedules
	Quarantine *Quarantine
	Incidents  *Incidents
	Alerts     *Alerts
	Inbox      *Inbox
	Insights   *Insights
	Monitoring *Monitoring
	Meter      *telemetry.Meter
}

// New wires the services together.
func New(config Config) *Studio {
	state, results := config.State, config.Results
	s := &Studio{Platform: config.Platform}
	s.Access = &Access{state: state, adminGroup: config.AdminGroup, platform: config.Platform}
	s.Settings = &Settings{state: state}
	s.Tables = &Tables{state: state, engines: config.Engines, uploadDir: config.UploadDir, runner: runner.New()}
	s.Tables.runner.Trace()

	ofRules, ofContracts, ofSchemas, ofPipelines := newRuleKind(state, s.Tables), newContractKind(s.Tables, config), newSchemaKind(s.Tables), newPipelineKind()
	kinds := map[rules.Kind]kind{rules.KindRule: ofRules, rules.KindContract: ofContracts, rules.KindSchema: ofSchemas, rules.KindPipeline: ofPipelines}
	s.Tables.masking = newMasking(state, s.Tables, kinds)

	s.Runs = &Runs{
		state: state, results: results, queue: newQueue(state), tables: s.Tables, rules: ofRules,
		kinds: map[rules.Kind]watchedKind{rules.KindContract: ofContracts}, workspace: config.Workspace,
	}
	s.Meter = telemetry.NewMeter(s.Runs.load)
	s.Alerts = &Alerts{state: state, sender: alert.NewSender(config.Alerts), wake: newBell(), meter: s.Meter}
	s.Inbox = &Inbox{state: state, alerts: s.Alerts, adminGroup: config.AdminGroup}
	s.Incidents = &Incidents{state: state, runs: s.Runs, alerts: s.Alerts, inbox: s.Inbox}
	s.Runs.incidents, s.Runs.meter = s.Incidents, s.Meter
	s.Schedules = &Schedules{state: state, runs: s.Runs, tables: s.Tables}
	s.Quarantine = &Quarantine{results: results, runs: s.Runs}
	s.Insights = &Insights{state: state, results: results, runs: s.Runs, tables: s.Tables}
	s.Monitoring = &Monitoring{state: state, results: results}

	s.Reviews = &Reviews{state: state, runs: s.Runs, kinds: kinds}
	s.Rules = &Rules{ruleKind: ofRules, reviews: s.Reviews, runs: s.Runs}
	s.Exports = newExports(state, s.Rules, config.Exports)
	s.Reviews.onChange = append(s.Reviews.onChange, s.Exports.afterApproval, s.Inbox.tellOfChanges, s.Incidents.closeRetired)
	s.Reviews.onComment = append(s.Reviews.onComment, s.Inbox.tellOfComment)

	s.Profiles = &Profiles{results: results, tables: s.Tables, runs: s.Runs}
	s.Suggestions = &Suggestions{state: state, results: results, tables: s.Tables, rules: s.Rules, runs: s.Runs, profiles: s.Profiles, model: config.Model}
	s.Library = &Library{state: state, tables: s.Tables, rules: s.Rules, suggestions: s.Suggestions}

	s.Contracts = &Contracts{
		contractKind: ofContracts, state: state, reviews: s.Reviews, runs: s.Runs, rules: s.Rules, access: s.Access, alerts: s.Alerts, schedules: s.Schedules,
		profiles: s.Profiles, suggestions: s.Suggestions, apiKey: config.Contracts.APIKey, folder: folderWatch{ContractFolder: config.Contracts.Folder},
	}
	s.Schemas = &Schemas{schemaKind: ofSchemas, state: state, reviews: s.Reviews, rules: s.Rules, runs: s.Runs}
	s.Pipelines = &Pipelines{pipelineKind: ofPipelines, reviews: s.Reviews, rules: s.Rules, runs: s.Runs}
	s.Lineage = newLineage(state, s.Pipelines, s.Contracts)
	return s
}

// Close stops the runs and exports that are under way, and hands the scheduled runs on to the next process.
func (s *Studio) Close() {
	s.Exports.close()
	s.Runs.close()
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
