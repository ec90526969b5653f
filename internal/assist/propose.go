package assist

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/plain"
	"dqstudio/rules/profile"
)

// Request asks for the rules that a text describes.
type Request struct {
	Text string
	// Table has only a name for a cross-table rule, whose tables are the Neighbours.
	Table      rules.Table
	Neighbours []profile.Neighbour
	CrossTable bool
	// Values is nil unless the model may be told what the columns hold.
	Values []rules.ColumnProfile
	// Changing is the rule that the text changes, if any.
	Changing rules.Rule
	// Compile returns, for each rule, what keeps it from being evaluated. It must not read rows, since
	// the model is told what it finds.
	Compile func([]rules.Rule) ([]rules.Problems, error)
}

// round is one reply, sorted into what can be used and what cannot.
type round struct {
	valid     []proposal
	faulty    []rules.Omission
	unhandled []rules.Omission
}

// Propose asks the model, and once more if some of its rules do not compile. Those that still do
// not are among the omissions, as is each sentence that it passed over.
func (m *Model) Propose(ctx context.Context, r Request) (rules.Findings, error) {
	messages := r.messages()
	text, err := m.chat(ctx, messages)
	if err != nil {
		return rules.Findings{}, err
	}
	first, err := r.judge(text)
	if err != nil || len(first.faulty) == 0 {
		return r.findings(first), err
	}
	text, err = m.chat(ctx, append(messages, message{"assistant", text}, message{"user", repairRequest(first.faulty)}))
	if err != nil && (len(first.valid) == 0 || ctx.Err() != nil) {
		return rules.Findings{}, err
	} else if err != nil {
		return r.findings(first), nil //nolint:nilerr // what was valid is worth having, and the rest is listed as dropped
	}
	second, err := r.judge(text)
	return r.findings(first.repairedBy(second)), err
}

func repairRequest(faulty []rules.Omission) string {
	var text strings.Builder
	text.WriteString("These cannot be used:\n")
	for _, fault := range faulty {
		fmt.Fprintf(&text, "- %s\n  %s\n", fault.Text, fault.Reason)
	}
	return text.String() + `Answer again in the same JSON form, with only these, corrected. Put what cannot be corrected in "unhandled".`
}

// repairedBy keeps the first faults in sight unless the second reply accounts for as many rules.
func (first round) repairedBy(second round) round {
	fresh := slices.DeleteFunc(second.valid, func(p proposal) bool { return holds(first.valid, p) })
	merged := round{valid: append(first.valid, fresh...), faulty: second.faulty, unhandled: append(first.unhandled, second.unhandled...)}
	if len(fresh)+len(second.faulty) < len(first.faulty) || slices.ContainsFunc(second.faulty, func(o rules.Omission) bool { return o.Text == wholeReply }) {
		merged.faulty = first.faulty
	}
	return merged
}

func holds(list []proposal, p proposal) bool {
	return slices.ContainsFunc(list, func(other proposal) bool { return check.Identity(other.rule) == check.Identity(p.rule) })
}

const wholeReply = "The model's whole reply"

func (r Request) judge(text string) (judged round, err error) {
	answer, fault := parseReply(text)
	if fault != nil {
		judged.faulty = []rules.Omission{{Text: wholeReply, Reason: fault.Error()}}
		return judged, nil //nolint:nilerr // it is the model's to repair
	}
	judged.unhandled = answer.unhandled
	for i, p := range answer.proposals {
		if r.Changing.IsSet() {
			p.rule = revised(r.Changing, p)
		}
		answer.proposals[i].rule = check.Normalize(p.rule, r.Table)
	}
	problems, err := r.Compile(lists.Map(answer.proposals, func(p proposal) rules.Rule { return p.rule }))
	for i, found := range problems {
		p := answer.proposals[i]
		if len(found) > 0 {
			judged.faulty = append(judged.faulty, rules.Omission{Text: ownKeys(p.rule.Value).String(), Reason: strings.Join(lists.Map(found.WithoutLines(), rules.Problem.String), "; ")})
		} else if !holds(judged.valid, p) {
			judged.valid = append(judged.valid, p)
		}
	}
	return judged, err
}

func (r Request) findings(final round) (found rules.Findings) {
	for i, p := range final.valid {
		reason, unasked := "Proposed by the model.", false
		switch single := r.Changing.IsSet() || r.CrossTable; {
		case strings.Contains(spaced(r.Text), spaced(p.quote)) && p.quote != "":
			reason = "Proposed by the model for “" + p.quote + "”."
		case !single && (p.quote != "" || !slices.ContainsFunc(check.Columns(p.rule), func(column string) bool { return mentions(r.Text, column) })):
			reason, unasked = "The model proposed this, but did not show which words ask for it.", true
		}
		switch {
		case r.Changing.IsSet() && p.rule.Equal(r.Changing.Value):
			found.Omissions = append(found.Omissions, rules.Omission{Text: r.Text, Reason: "The model left the rule as it is."})
		case i > 0 && (r.Changing.IsSet() || r.CrossTable):
			found.Omissions = append(found.Omissions, rules.Omission{Text: check.Sentence(p.rule).String(), Reason: "Dropped: only one rule was asked for."})
		default:
			found.Candidates = append(found.Candidates, rules.Candidate{Table: r.Table.Name, Rule: p.rule, Reason: reason, Optional: unasked})
		}
	}
	for _, fault := range final.faulty {
		found.Omissions = append(found.Omissions, rules.Omission{Text: fault.Text, Reason: "Dropped: " + fault.Reason})
	}
	found.Omissions = append(found.Omissions, final.unhandled...)
	if single := r.Changing.IsSet() || r.CrossTable; single && len(final.valid) > 0 {
		return found
	}
	for _, sentence := range plain.Sentences(r.Text) {
		if gap := final.gapIn(sentence, r.Table); gap != "" {
			found.Omissions = append(found.Omissions, rules.Omission{Text: sentence, Reason: "The model gave no usable rule for " + gap + "."})
		}
	}
	return found
}
