package studio

import (
	"context"
	"slices"
	"sync"

	"dqstudio/rules"
	"dqstudio/store"
)

// keepsProposedClasses refuses a change that would unmask what someone else has proposed to class as
// personal, unless the caller could turn that proposal down.
func (r *Reviews) keepsProposedClasses(ctx context.Context, caller rules.Caller, d rules.Document, next rules.Content) error {
	classing, ok := r.kinds[d.Kind].(classingKind)
	if !ok || !d.IsOpen() || slices.Equal(d.Hands, []string{caller.Email}) || requireOn(caller, rules.MayApprove, d) == nil {
		return nil
	}
	live, _ := d.Live()
	isOwn := sync.OnceValue(func() bool { return r.isOwnChange(ctx, caller, d) })
	for _, table := range d.Current.Tables {
		var kept []string
		for _, content := range []rules.Content{live.Content, next} {
			if content.Body != "" {
				kept = append(kept, declaredIn(classing.personalColumns(rules.Version{Content: content, ID: digest(content.Body)}, table)).personal...)
			}
		}
		for _, column := range declaredIn(classing.personalColumns(d.Current, table)).personal {
			if !slices.Contains(kept, column) && !isOwn() {
				return rules.Errorf(rules.ErrForbidden, "That would unmask %s, which an open change that others worked on classes as personal. Keep the class, or ask an approver to remove it.", column)
			}
		}
	}
	return nil
}

// isOwnChange reports whether only the caller has worked on the open change. Hands cannot say, since
// they also hold those of discarded ones.
func (r *Reviews) isOwnChange(ctx context.Context, caller rules.Caller, d rules.Document) bool {
	history, err := r.state.History(ctx, d.ID)
	for _, e := range slices.Backward(history) {
		if e.Action == rules.ActionDiscard || e.Action == rules.ActionApprove {
			break
		} else if (e.Action == rules.ActionSave || e.Action == rules.ActionSubmit) && e.Actor != caller.Email {
			return false
		}
	}
	return err == nil && d.Current.Author == caller.Email
}

// refuseTakenNames keeps a cross-table rule's name within one schema. Rules of one name are run,
// alerted on and exported together, so two teams would otherwise get each other's.
func (r *Reviews) refuseTakenNames(ctx context.Context, attempts []Attempt) error {
	var named []*Attempt
	for i, attempt := range attempts {
		if attempt.Err == nil && attempt.Current.Table.IsCrossTable() && !attempt.Current.Retires {
			named = append(named, &attempts[i])
		}
	}
	if len(named) == 0 {
		return nil
	}
	filter := rules.DocumentFilter{Status: rules.StatusLive, CrossTable: true}
	if len(named) == 1 {
		filter.Table = named[0].Current.Table
	}
	live, err := r.state.Documents(ctx, store.DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{everywhere}, DocumentFilter: filter})
	homes := map[string]rules.Scope{}
	changing := map[string]bool{}
	for _, attempt := range named {
		changing[attempt.ID] = true
	}
	for _, d := range live.Items {
		if !changing[d.ID] {
			homes[d.Approved.Table.Key()] = d.Approved.Tables.Home().Folded()
		}
	}
	for _, attempt := range named {
		name, home := attempt.Current.Table, attempt.Current.Tables.Home().Folded()
		if other, taken := homes[name.Key()]; taken && other != home {
			attempt.Err = rules.InvalidField("table_fqn", "A cross-table rule on another schema is already called %s. Choose another name.", name.Table)
		} else {
			homes[name.Key()] = home
		}
	}
	return err
}
