//go:build cgo && unix

package main

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/library"
	"dqstudio/rules/pipeline"
)

var submitted = studio.Submission{Submit: true}

func (b *builder) approve(d rules.Document) rules.Document {
	return get(b, func() (rules.Document, error) {
		return studio.Only(b.Reviews.Act(b.ctx, b.approver, rules.ActionApprove, []studio.Target{{ID: d.ID, Seen: d.Current.Number}}, ""))
	})
}

// moved returns a copy of something of the probed table's that names another table instead.
func moved[T any](b *builder, original T, to rules.TableName) (copied T) {
	b.do(func() error {
		text, err := json.Marshal(original)
		renamed := strings.NewReplacer(probedTable.Schema, to.Schema, probedTable.Table, to.Table).Replace(string(text))
		return cmp.Or(err, json.Unmarshal([]byte(renamed), &copied))
	})
	return copied
}

func (b *builder) writeRules() {
	list := get(b, func() ([]rules.Rule, error) {
		return dqx.Parse("rules.yml", []byte(model("rules.yml", probedTable, probedTable)))
	})
	b.do(func() error {
		rule := rules.NewRule("is_not_null", rules.Field{Key: "column", Value: rules.Text("status")})
		template, _, err := b.Library.Save(b.ctx, b.steward, studio.TemplateChange{Title: "Has a status", Rule: rule})
		if err == nil {
			list = append(list, library.Filled(template, []string{"status"}))
		}
		return err
	})
	b.live = map[rules.TableName][]rules.Document{}
	for _, rule := range list {
		b.live[probedTable] = append(b.live[probedTable], b.approve(get(b, func() (rules.Document, error) {
			return studio.Only(b.Rules.Save(b.ctx, b.steward, []studio.RuleChange{{Table: probedTable, Rule: rule}}, rules.SourceEditor, submitted))
		})))
	}
	for _, schema := range b.schemas() {
		b.copyRules(schema)
		if b.err == nil {
			b.openChanges(schema)
		}
	}
}

// copyRules gives a schema's tables the probed table's rules.
func (b *builder) copyRules(schema string) {
	var all []rules.Document
	for i := range withRules {
		table, originals := tableOf(schema, i), b.live[probedTable]
		if table == probedTable {
			continue
		} else if i >= withDocuments {
			originals = originals[:len(originals)-1]
		}
		for _, original := range originals {
			d := rules.Document{Head: rules.Head{ID: rules.NewID()}, Kind: rules.KindRule, Source: rules.SourceImport}
			d = b.change(d, moved(b, original.Current.Content, table), rules.ActionSubmit, rules.ActionApprove)
			all, b.live[table] = append(all, d), append(b.live[table], d)
		}
	}
	b.do(func() error { return errOf(b.stored.State.CommitDocuments(b.ctx, all)) })
}

// openChanges gives most of a schema's tables a draft, a rejected change, or one in review that has a comment.
func (b *builder) openChanges(schema string) {
	steps := [][]rules.Action{{rules.ActionSubmit}, {rules.ActionSubmit}, {}, {rules.ActionSubmit}, {rules.ActionSubmit, rules.ActionReject}}
	var ids []string
	for i := 1; i < withRules; i++ {
		ids = append(ids, b.live[tableOf(schema, i)][rangeRule].ID)
	}
	stored := get(b, func() (map[string]rules.Document, error) { return b.stored.State.DocumentsByID(b.ctx, ids) })
	var changed []rules.Document
	for i, id := range ids {
		content := stored[id].Current.Content
		content.Body = strings.Replace(content.Body, "500", "900", 1)
		changed = append(changed, b.change(stored[id], content, steps[i%len(steps)]...))
	}
	b.do(func() error { return errOf(b.stored.State.CommitDocuments(b.ctx, changed)) })
	for _, d := range changed {
		if d.Status == rules.StatusPending {
			b.do(func() error {
				return errOf(b.Reviews.Comment(b.ctx, b.approver, d.ID, studio.NewComment{Version: d.Current.Number, Body: "Why is this needed?"}))
			})
		}
	}
}

// rangeRule is the place of amount_in_range among the model's rules.
const rangeRule = 2

// change proposes a version and takes it through some steps, none of which is stored yet.
func (b *builder) change(d rules.Document, content rules.Content, actions ...rules.Action) rules.Document {
	step := func(by rules.Caller) rules.Step {
		return rules.Step{Actor: by.Email, At: time.Now(), Seen: d.Current.Number, Comment: "As agreed."}
	}
	d = get(b, func() (rules.Document, error) { return d.Propose(content, step(b.steward)) })
	for _, action := range actions {
		by := b.approver
		if action == rules.ActionSubmit {
			by = b.steward
		}
		d = get(b, func() (rules.Document, error) { return d.Take(action, step(by)) })
	}
	return d
}

// writeDocuments makes the contracts, schemas and pipelines live.
func (b *builder) writeDocuments() {
	b.contracts = map[rules.TableName]rules.Document{}
	for _, schema := range b.schemas() {
		for i := range withDocuments {
			table := tableOf(schema, i)
			contract := model("contract.yml", table, table)
			if i >= withODCS {
				contract = model("manifest.json", table, tableOf(schema, 0))
			}
			b.contracts[table] = b.approve(get(b, func() (rules.Document, error) {
				imported, err := b.Contracts.Import(b.ctx, b.steward, studio.ContractImport{File: strings.NewReader(contract), Submission: submitted, Source: rules.SourceImport})
				if err = cmp.Or(err, imported.Err()); err != nil {
					return rules.Document{}, err
				}
				return imported.Items[0].Document, nil
			}))
			b.approve(get(b, func() (rules.Document, error) {
				return b.Schemas.Save(b.ctx, b.steward, studio.Target{}, model("schema.yml", table, table), rules.SourceEditor, submitted)
			}))
			b.approve(get(b, func() (rules.Document, error) {
				flow := pipeline.Dataflow{Schema: table.SchemaName().String(), Files: pipeline.Files{
					"dataflowspec/load_main.yaml":    model("pipeline.yml", table, tableOf(schema, 20+i)),
					"expectations/expectations.yaml": model("expectations.yml", table, table),
				}}
				return b.Pipelines.Save(b.ctx, b.steward, studio.Target{}, flow, rules.SourceImport, submitted)
			}))
		}
	}
}
