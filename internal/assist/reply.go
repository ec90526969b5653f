package assist

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"dqstudio/rules"
)

const mostRules = 200

// proposal is a rule from a reply, and the words that the model says it came from.
type proposal struct {
	rule  rules.Rule
	quote string
	// setsFilter says that the reply has the key, even if it is blank.
	setsFilter bool
}

type reply struct {
	proposals []proposal
	unhandled []rules.Omission
}

var errNotJSON = errors.New(`the reply is not one whole JSON object with a list called "rules"`)

// parseReply finds the JSON among whatever a model puts around it.
func parseReply(text string) (r reply, err error) {
	if _, answer, reasoned := strings.Cut(text, "</think>"); reasoned {
		text = answer
	}
	var raw json.RawMessage
	if start := strings.IndexAny(text, "{["); start < 0 || json.NewDecoder(strings.NewReader(text[start:])).Decode(&raw) != nil {
		return r, errNotJSON
	}
	document, err := rules.ParseJSON(raw)
	entries := document.Get("rules")
	if document.Kind == rules.ListValue {
		entries = document
	} else if document.Get("check").IsSet() {
		entries = rules.List(document)
	}
	if err != nil || entries.Kind != rules.ListValue || len(entries.Items) > mostRules {
		return r, errNotJSON
	}
	for _, entry := range entries.Items {
		r.proposals = append(r.proposals, proposal{ownKeys(entry), entry.Get("quote").Text, entry.Get("filter").Kind != rules.Absent})
	}
	for _, entry := range document.Get("unhandled").Items[:min(len(document.Get("unhandled").Items), mostRules)] {
		r.unhandled = append(r.unhandled, rules.Omission{Text: entry.Get("quote").Text + entry.Text, Reason: "The model made no rule for it. " + entry.Get("reason").Text})
	}
	return r, nil
}

// modelKeys are all that a model may set. Metadata could turn a rule off, or give it a tolerance.
var modelKeys = []string{"name", "criticality", "filter", "check"}

func ownKeys(entry rules.Value) rules.Rule {
	return rules.Rule{Value: rules.Map(slices.DeleteFunc(slices.Clone(entry.Fields), func(f rules.Field) bool {
		return !slices.Contains(modelKeys, f.Key) || f.Value.String() == ""
	})...)}
}

// revised is a stored rule with what a model made of it. What the model leaves unsaid stays, as do
// the name and the metadata.
func revised(stored rules.Rule, p proposal) rules.Rule {
	if criticality := p.rule.Get("criticality"); criticality.IsSet() {
		stored = stored.WithKey("criticality", criticality)
	}
	if p.setsFilter {
		stored = stored.WithKey("filter", p.rule.Get("filter"))
	}
	return stored.WithKey("check", p.rule.Get("check"))
}
