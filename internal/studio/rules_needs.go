package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// tableNeed is what rules ask of a table.
type tableNeed struct {
	name    rules.TableName
	key     string
	columns []string
	// by holds the keys of the tables under which those rules are listed.
	by []string
}

// listedNeed is the need of the rules that are listed under one table, which has the key under.
type listedNeed struct {
	tableNeed
	under string
}

var listedNeeds = store.ListingOf([]store.Part{store.DocumentsOf(rules.KindRule)}, 16,
	func(n *listedNeed) string { return n.under }, func(a, b *listedNeed) int { return cmp.Compare(a.key, b.key) })

// needs lists, by key, every table that the rules in some scopes name, or only one.
func (r *Rules) needs(ctx context.Context, scopes []rules.Scope, only rules.TableName) (needs []tableNeed, err error) {
	listed, err := listedNeeds.Get(ctx, r.state, scopes, func(tableKeys []string) ([]listedNeed, error) {
		readings, err := r.state.RuleReadings(ctx, scopes, tableKeys...)
		return needsOf(readings), err
	})
	if !only.IsZero() {
		listed = lists.Run(listed, only.Key(), func(n *listedNeed) string { return n.key })
	}
	for _, part := range listed {
		if len(needs) == 0 || needs[len(needs)-1].key != part.key {
			needs = append(needs, part.tableNeed)
		} else {
			need := &needs[len(needs)-1]
			need.columns, need.by = lists.Set(slices.Concat(need.columns, part.columns)), slices.Concat(need.by, part.by)
		}
	}
	return needs, err
}

func needsOf(readings []store.Reading) (needs []listedNeed) {
	places := map[[2]string]int{}
	for _, reading := range readings {
		under := reading.Table.Key()
		for _, name := range reading.Tables {
			key := name.Key()
			place := [2]string{key, under}
			if _, known := places[place]; !known {
				places[place], needs = len(needs), append(needs, listedNeed{tableNeed{name: name, key: key, by: []string{under}}, under})
			}
			need := &needs[places[place]]
			for _, column := range reading.Columns[key] {
				if !slices.Contains(need.columns, column) {
					need.columns = append(need.columns, column)
				}
			}
		}
	}
	return needs
}

// columnsLife is how long a database's table is taken to keep its columns, among rules.ManyTables.
const columnsLife = 10 * time.Minute

// seenColumns is what a table had when it was last opened to see whether rules fit it.
type seenColumns struct {
	// stamp covers its file and how that is read.
	stamp   string
	at      time.Time
	columns []rules.Column
}

// unmet returns the needs that their tables may not meet, and counts those that the context left no time
// for. Among rules.ManyTables, it opens only those that may have changed since it last did.
func (r *Rules) unmet(ctx context.Context, needs []tableNeed) (unmet []tableNeed, unchecked int, err error) {
	var stamps map[string]tableStamp
	if len(needs) > rules.ManyTables {
		if stamps, err = r.tables.stamps(context.WithoutCancel(ctx)); err != nil {
			return nil, 0, err
		}
	}
	var listed, unlisted []tableNeed // those that are not listed have probably gone, so they come first
	meets := func(columns []rules.Column, need tableNeed) bool {
		return !slices.ContainsFunc(need.columns, func(column string) bool { _, found := (rules.Table{Columns: columns}).Column(column); return !found })
	}
	for _, need := range needs {
		stored, _ := r.tables.seen.Load(need.key)
		now, isListed := stamps[need.key]
		switch seen, known := stored.(seenColumns); {
		case !isListed:
			unlisted = append(unlisted, need)
		case !known || seen.stamp != now.text || !now.isFile && time.Since(seen.at) > columnsLife:
			listed = append(listed, need)
		case seen.columns != nil && !meets(seen.columns, need):
			unmet = append(unmet, need)
		}
	}
	doubtful := append(unlisted, listed...)
	for chunk := range slices.Chunk(doubtful, rules.ManyTables) {
		open := r.tables.openerOf(ctx, lists.Map(chunk, func(need tableNeed) rules.TableName { return need.name }))
		for _, need := range chunk {
			if ctx.Err() != nil {
				unchecked++
				continue
			}
			table, err := open(ctx, need.name)
			if now, isListed := stamps[need.key]; isListed && (err == nil || errors.Is(err, rules.ErrInvalid)) {
				r.tables.seen.Store(need.key, seenColumns{now.text, time.Now(), table.Columns})
			}
			if errors.Is(err, rules.ErrNotFound) || err == nil && !meets(table.Columns, need) {
				unmet = append(unmet, need)
			} else if err != nil && ctx.Err() != nil {
				unchecked++
			}
		}
	}
	return unmet, unchecked, nil
}

type tableStamp struct {
	text   string
	isFile bool
}

// stamps lists every table afresh, by its key.
func (t *Tables) stamps(ctx context.Context) (map[string]tableStamp, error) {
	settings, err := t.state.AllTableSettings(ctx)
	stamps := map[string]tableStamp{}
	for _, engine := range t.eachEngine() {
		entries, _ := engine.Tables(ctx) // a table that is not listed is opened
		for _, entry := range entries {
			if key := entry.Name.Key(); entry.Modified.IsZero() {
				stamps[key] = tableStamp{}
			} else {
				stamps[key] = tableStamp{fmt.Sprint(entry.Bytes, entry.Modified.UnixNano(), settings[key].Revision), true}
			}
		}
	}
	return stamps, err
}
