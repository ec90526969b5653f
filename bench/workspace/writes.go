//go:build cgo && unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"dqstudio/rules"
)

// write is a step in the life of a rule. ID stands for the rule, and ROUND differs from one life to the next.
type write struct {
	name, line, body string
	// byOther has the step taken by the person who is not being timed as the author.
	byOther bool
}

const startRun = "POST /api/v1/runs"

const newRule = `{"check": {"function": "is_not_greater_than", "arguments": {"column": "amount", "limit": 1ROUND}}}`

var writes = []write{
	{"save", "POST /api/v1/rules", `{"table_fqn": "TABLE", "rule": ` + newRule + `}`, false},
	{"submit", "POST /api/v1/rules/ID/submit", `{"version": 1}`, false},
	{"comment", "POST /rules/ID/comments", "version=1&body=Why+this+limit", true},
	{"approve", "POST /api/v1/rules/ID/approve", `{"version": 1}`, true},
	{"edit", "PUT /api/v1/rules/ID", `{"version": 1, "rule": ` + strings.Replace(newRule, "1ROUND", "2ROUND", 1) + `}`, false},
	{"submit an edit", "POST /api/v1/rules/ID/submit", `{"version": 2}`, false},
	{"approve an edit", "POST /api/v1/rules/ID/approve", `{"version": 2}`, true},
	{"export", "POST /api/v1/exports", `{"table_fqn": "TABLE", "target": "default"}`, false},
	{"start a run", startRun, `{"table_fqn": "TABLE"}`, false},
	{"retire", "POST /api/v1/rules/ID/retire", `{"version": 2}`, false},
	{"approve a retirement", "POST /api/v1/rules/ID/approve", `{"version": 3}`, true},
}

// live takes a new rule through every write, and returns how long each took.
func (s *site) live(ctx context.Context, author, other rules.Person, round int) (took []time.Duration, err error) {
	var rule struct{ ID string }
	for _, step := range writes {
		as, fill := author, strings.NewReplacer("ID", rule.ID, "ROUND", fmt.Sprintf("%03d", round))
		if step.byOther {
			as = other
		}
		answer := s.send(ctx, as, fill.Replace(step.line), fill.Replace(step.body))
		if err = answer.refusal(step.line); err == nil && rule.ID == "" {
			err = json.Unmarshal(answer.body, &rule)
		}
		if err != nil {
			return nil, err
		}
		took = append(took, answer.took)
		if step.line == startRun { // so that its end is not counted to the next step
			if _, err := s.finish(ctx, answer); err != nil {
				return nil, err
			}
		}
	}
	return took, nil
}
