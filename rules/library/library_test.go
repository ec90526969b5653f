package library_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/library"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

func starter(id string) rules.Template {
	return library.Starters()[slices.IndexFunc(library.Starters(), func(t rules.Template) bool { return t.ID == id })]
}

func parsed(t *testing.T, yaml string) rules.Rule {
	rule, err := dqx.ParseRule(yaml)
	if err != nil {
		t.Fatal(err)
	}
	return rule
}

func TestEveryStarterIsValidAndHasASlotForEachColumn(t *testing.T) {
	if len(library.Starters()) < 30 {
		t.Fatalf("there are %d", len(library.Starters()))
	}
	for _, starter := range library.Starters() {
		slots := lists.Map(starter.Slots, func(s rules.Slot) string { return s.Name })
		odd := lists.Map(slots, func(name string) string { return "The " + name + " (new)" })
		filled := library.Filled(starter, odd)
		if problems := check.Validate(filled); len(problems) > 0 || !slices.Equal(slices.Sorted(slices.Values(check.Columns(filled))), slices.Sorted(slices.Values(odd))) {
			t.Errorf("%s reads %q: %v", starter.ID, check.Columns(filled), problems)
		}
		if check.Identity(library.Unfilled(filled)) != check.Identity(starter.Rule()) {
			t.Errorf("%s comes back as %s", starter.ID, library.Unfilled(filled))
		}
	}
}

func TestMatches(t *testing.T) {
	columns, _ := sqlexpr.ParseSchema("`Customer ID` INT, orderId STRING, paid INT, promo_start DATE, promo_end DATE, start_date DATE, end_date TIMESTAMP, trial_start DATE")
	tags := rules.TableTags{Columns: map[string][]rules.Label{"customer id": {{Key: "PII", Value: "direct"}}, "paid": {{Key: "pii", Value: "none"}}}}
	for want, slots := range map[string][]rules.Slot{
		"[[Customer ID] [orderId]]":              {{Pattern: "*_id"}},
		"[[Customer ID]]":                        {{Tag: "pii=Direct"}},
		"[[Customer ID] [paid]]":                 {{Tag: "pii"}},
		"[[Customer ID orderId] [paid orderId]]": {{Type: "number"}, {Type: "text"}},
		"[[end_date]]":                           {{Type: "timestamp"}},
		"[[orderId]]":                            {{Pattern: "(, *ID", Type: "text"}},
		"[[promo_start promo_end] [start_date end_date]] [trial_start]": starter("start-before-end").Slots,
	} {
		matches, unpaired := library.Matches(slots, rules.Table{Columns: columns}, tags)
		if got := strings.TrimSuffix(fmt.Sprint(matches, unpaired), " []"); got != want {
			t.Errorf("%v matched %s, not %s", slots, got, want)
		}
	}
}

func TestSlotsMayTradeNames(t *testing.T) {
	if got := check.Sentence(library.Filled(starter("net-within-gross"), []string{"gross", "net"})).String(); got != "gross is at most net" {
		t.Error(got)
	}
}

func TestAnUpdateKeepsWhatTheUseChangedForItself(t *testing.T) {
	template := rules.Template{Head: rules.Head{ID: "t"}, Slots: []rules.Slot{{Name: "x"}},
		Versions: []rules.Rule{parsed(t, "check: {function: is_in_range, arguments: {column: x, min_limit: 0, max_limit: 10}}")}}
	use := library.Filled(template, []string{"size"}).WithKey("filter", rules.Text("live"))
	template.Versions = append(template.Versions, template.Rule().WithArgument("max_limit", rules.Int(20)))
	for _, tt := range []struct {
		use       rules.Rule
		want      string
		overrides bool
	}{
		{use, "size is between 0 and 20, where live is true", false},
		{use.WithArgument("min_limit", rules.Int(5)), "size is between 5 and 20, where live is true", false},
		{use.WithArgument("max_limit", rules.Int(15)), "size is between 0 and 20, where live is true", true},
		{use.WithKey("check", parsed(t, "check: {function: is_not_null, arguments: {column: size}}").Get("check")), "size is between 0 and 20, where live is true", true},
	} {
		updated, overrides, err := library.Updated(template, tt.use, rules.Table{})
		if got := check.Sentence(updated).String(); err != nil || got != tt.want || overrides != tt.overrides || library.VersionOf(updated) != 2 {
			t.Errorf("%s became %s (%t, %v)", check.Sentence(tt.use), got, overrides, err)
		}
	}
}
