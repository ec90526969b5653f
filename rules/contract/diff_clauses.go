package contract

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

// fact is the least part of a clause that can change by itself. Two facts with one topic are
// versions of each other.
type fact struct {
	Clause
	topic, text string
}

// comparedAsFields are the notes that the model also holds as fields, where Diff compares them.
var comparedAsFields = []string{"description", "owner", "consumers"}

func (d *differ) factsOf(clauses []Clause, settled map[string]bool) (facts []fact) {
	isSettled := func(path Path) bool {
		return slices.ContainsFunc(path.prefixes(), func(prefix string) bool { return settled[prefix] })
	}
	for _, clause := range clauses {
		if _, isShape := clause.Promise.(Shape); isShape || isSettled(clause.On) || clause.IsDescriptive() && slices.Contains(comparedAsFields, clause.Origin) {
			continue
		}
		for _, part := range clause.halves() {
			facts = append(facts, fact{part, d.topic(part) + " where " + native.Canonical(part.Filter), part.Sentence().String()})
		}
	}
	return facts
}

func (p Path) prefixes() []string {
	prefixes := make([]string, len(p))
	for i := range p {
		prefixes[i] = strings.ToLower(p[:i+1].String())
	}
	return prefixes
}

// halves parts a range into its two bounds, and All into its two promises.
func (c Clause) halves() []Clause {
	if both, ok := c.Promise.(All); ok {
		first, second := c, c
		first.Promise, second.Promise = both[0], both[1]
		return []Clause{first, second}
	}
	bounds, isRange := c.Promise.(Range)
	if !isRange || !bounds.Min.IsSet() || !bounds.Max.IsSet() {
		return []Clause{c}
	}
	low, high := c, c
	low.Promise, high.Promise = Range{Of: bounds.Of, Min: bounds.Min, Format: bounds.Format}, Range{Of: bounds.Of, Max: bounds.Max, Format: bounds.Format}
	return []Clause{low, high}
}

// spelling is equal for two ways to write the same SQL.
func (d *differ) spelling(sql string) string {
	if d.ofDBT {
		sql = native.Replace(sql, native.Mentions(sql), func(m native.Mention) (int, int, string) { return m.Start, m.End, m.Parts[len(m.Parts)-1] })
	}
	return native.Canonical(sql)
}

func (d *differ) topic(c Clause) string {
	var aspect any
	switch promise := c.Promise.(type) {
	case Unique:
		return strings.ToLower(fmt.Sprint("unique ", slices.Sorted(slices.Values(lists.Map(promise.Columns, Path.String)))))
	case Reference:
		return strings.ToLower(fmt.Sprint("reference ", promise.Columns, d.spelling("SELECT 1 FROM "+promise.Table), promise.To))
	case OneOf:
		aspect = promise.Not
	case Pattern:
		aspect = promise.Not
	case Range:
		aspect = fmt.Sprint(promise.Of, promise.Min.IsSet())
	case Condition:
		aspect = promise.Aspect
		if promise.Aspect == "" {
			return "condition " + d.spelling(promise.SQL)
		}
	case Check:
		aspect = promise.Rule.Function()
	case Age:
		aspect = promise.Oldest
	case Measure:
		aspect = promise.Words
	case Query:
		return "query " + d.spelling(promise.SQL)
	case Note, Unsupported:
		aspect = c.Origin
	}
	return strings.ToLower(fmt.Sprintf("%T %s %v", c.Promise, c.On, aspect))
}

// clauses pairs the facts of two versions, the unchanged ones first, and classifies the rest.
func (d *differ) clauses(before, after []Clause, settled map[string]bool) {
	older, newer := d.factsOf(before, settled), d.factsOf(after, settled)
	unpaired, taken := map[string][]int{}, make([]bool, len(newer))
	for i, f := range newer {
		unpaired[f.topic] = append(unpaired[f.topic], i)
	}
	for _, isPartner := range []func(old, other fact) bool{isUnchanged, func(fact, fact) bool { return true }} {
		older = slices.DeleteFunc(older, func(old fact) bool {
			candidates := unpaired[old.topic]
			i := slices.IndexFunc(candidates, func(i int) bool { return !taken[i] && isPartner(old, newer[i]) })
			if i >= 0 {
				taken[candidates[i]] = true
				d.facts(old, newer[candidates[i]])
			}
			return i >= 0
		})
	}
	for _, old := range older {
		if old.IsDescriptive() {
			d.add(old.On, NewChange(DescriptionChanged, "no longer said: %s", old.text))
		} else {
			d.add(old.On, NewChange(GuaranteeLost, "no longer promised: %s", old.text))
		}
	}
	for i, f := range newer {
		switch {
		case taken[i]:
		case f.IsDescriptive():
			d.add(f.On, NewChange(DescriptionChanged, "newly said: %s", f.text))
		case f.limitsValues() && f.Criticality == rules.CriticalityError:
			d.add(f.On, NewChange(ValuesNarrowed, "newly demanded: %s", f.text))
		default:
			d.add(f.On, NewChange(GuaranteeAdded, "newly promised: %s", f.text))
		}
	}
}

func isUnchanged(old, other fact) bool {
	return old.Criticality == other.Criticality && compareFacts(old, other) == Same && compareLimits(old.Limit, other.Limit) == Same
}

// limitsValues reports whether the clause says which values are allowed, rather than guaranteeing
// something about the table.
func (c Clause) limitsValues() bool {
	switch promise := c.Promise.(type) {
	case OneOf, Range, Pattern:
		return true
	case Condition:
		return promise.Words != ""
	case Check:
		return promise.Aspect != ""
	}
	return false
}

func (d *differ) facts(old, now fact) {
	report := func(kind rules.ChangeKind, how string) {
		d.add(now.On, NewChange(kind, "%s: %s (was: %s)", how, now.text, old.text))
	}
	list, isList := now.Promise.(OneOf)
	shift, tolerance := compareFacts(old, now), compareLimits(old.Limit, now.Limit)
	switch {
	case shift == Same && tolerance == Same:
	case now.IsDescriptive():
		report(DescriptionChanged, "reworded")
	case isList && !list.Not && shift&Narrower != 0:
		lost := missingFrom(list.Values, old.Promise.(OneOf).Values)
		d.add(now.On, NewChange(ValuesNarrowed, "%s no longer allows %s", now.On, strings.Join(lost, ", ")))
	case now.limitsValues() && shift&Narrower != 0:
		report(ValuesNarrowed, "narrower")
	case tolerance&Wider != 0, shift == Wider && !now.limitsValues():
		report(GuaranteeLost, "weaker")
	case shift == Changed:
		report(GuaranteeChanged, "changed")
	case shift == Wider:
		report(ValuesWidened, "wider")
	default:
		report(GuaranteeAdded, "stronger")
	}
	if old.Criticality != now.Criticality && now.Criticality == rules.CriticalityWarn {
		d.add(now.On, NewChange(GuaranteeLost, "now only a warning: %s", now.text))
	} else if old.Criticality != now.Criticality {
		d.add(now.On, NewChange(GuaranteeAdded, "no longer only a warning: %s", now.text))
	}
	d.describedOn(now.On, "the description of "+now.Name, old.Description, now.Description)
}

func missingFrom(list, wanted []rules.Value) (missing []string) {
	spelling := func(v rules.Value) string {
		if n, isNumber := number(v.Text); isNumber && !isText(v) {
			return n.RatString()
		}
		return v.Text
	}
	has := make(map[string]bool, len(list))
	for _, v := range list {
		has[spelling(v)] = true
	}
	for _, v := range wanted {
		if !has[spelling(v)] {
			missing = append(missing, v.Text)
		}
	}
	return missing
}

// compareFacts says how the data that one fact admits stands to that of an earlier one of its topic.
func compareFacts(old, now fact) Shift {
	switch before := old.Promise.(type) {
	case OneOf:
		after := now.Promise.(OneOf)
		if before.Not {
			before, after = after, before
		}
		return shiftOf(len(missingFrom(before.Values, after.Values))).and(shiftOf(-len(missingFrom(after.Values, before.Values))))
	case Range:
		after := now.Promise.(Range)
		if before.Format != "" { // Such dates do not sort by their spelling.
			return changedUnless(old.text == now.text)
		}
		return compareBounds(before.Min, after.Min, -1).and(compareBounds(before.Max, after.Max, 1))
	case Age:
		return shiftOf(int(now.Promise.(Age).Under - before.Under))
	case RowCount:
		return compareAssertions(before.Assertion, now.Promise.(RowCount).Assertion)
	case Query:
		return compareAssertions(before.Assertion, now.Promise.(Query).Assertion)
	case Measure:
		return compareAssertions(before.Assertion, now.Promise.(Measure).Assertion)
	case Present, Unique, Reference:
		return Same
	case Condition:
		return changedUnless(before.Aspect == "" || before == now.Promise)
	case Check:
		return changedUnless(check.Identity(before.Rule) == check.Identity(now.Promise.(Check).Rule))
	case Unsupported:
		return changedUnless(before.Text == now.Promise.(Unsupported).Text)
	}
	return changedUnless(old.Promise == now.Promise)
}

func changedUnless(same bool) Shift { return either(same, Same, Changed) }

// compareBounds compares the lower ends of two ranges, where outward is -1, or the upper, where it is 1.
func compareBounds(before, after Bound, outward int) Shift {
	order, comparable := compareValues(after.Value, before.Value)
	switch {
	case before.IsSet() != after.IsSet():
		return either(before.IsSet(), Wider, Narrower)
	case !comparable || order != 0 && (before.IsSQL || after.IsSQL):
		return Changed
	case order == 0 && before.Strict != after.Strict:
		return either(before.Strict, Wider, Narrower)
	}
	return shiftOf(order * outward)
}

func compareAssertions(before, after Assertion) Shift {
	oldLow, oldHigh, wasRange := before.Bounds()
	low, high, isRange := after.Bounds()
	if !wasRange || !isRange {
		return changedUnless(before.String() == after.String())
	}
	return compareBounds(oldLow, low, -1).and(compareBounds(oldHigh, high, 1))
}

func compareLimits(before, after *Limit) Shift {
	switch {
	case before == nil && after == nil:
		return Same
	case before == nil:
		return either(after.AllowsOnlyZero(after.Percent), Same, Wider)
	case after == nil:
		return either(before.AllowsOnlyZero(before.Percent), Same, Narrower)
	case before.Percent != after.Percent:
		return Changed
	}
	return compareAssertions(before.Assertion, after.Assertion)
}
