package plain_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/plain"
	"dqstudio/rules/profile"
	"dqstudio/rules/sqlexpr"
)

func bare(ddl string) plain.Setting {
	columns, _ := sqlexpr.ParseSchema(ddl)
	return plain.Setting{Table: rules.Table{TableEntry: rules.TableEntry{Name: rules.TableName{Table: "orders"}}, Columns: columns}}
}

var shop = bare("amount DOUBLE, status STRING, day DATE, gift BOOLEAN, `Größe (cm)` INT, `from` DATE, `a.b` INT, first_name STRING, last_name STRING")

func TestWhatIsSaidOfEachSentence(t *testing.T) {
	for text, want := range map[string]string{
		"Größe (cm) is at least 1. `a.b` is required; from is before day": "Größe (cm) is at least 1|a.b is present|from is less than day",
		"Rules:\n1. amount is at least 1\n2. status is one of new, old":   "amount is at least 1|status is one of new, old",
		"amount must be\nat least 1\nif status is 'it. Is'":               "amount is at least 1, where status is it. Is",
		"If gift is true:\n- amount is 0\n- day is required":              "amount equals 0, where gift is true|day is present, where gift is true",
		"amount is required. Amount is nice.":                             "amount is present|“nice”",
		"amount is positive and sings loudly at night":                    "“and sings loudly at night”",
		"amuont is required":   "Did you mean amount?",
		"name is required":     "could be first_name or last_name",
		"status is at least 3": "status is text",
	} {
		found := plain.Read(text, shop)
		got := append(lists.Map(found.Candidates, func(c rules.Candidate) string { return check.Sentence(c.Rule).String() }),
			lists.Map(found.Omissions, func(o rules.Omission) string { return o.Reason })...)
		for i, part := range strings.Split(want, "|") {
			if len(got) != strings.Count(want, "|")+1 || !strings.Contains(got[i], part) {
				t.Errorf("%q gave %q", text, got)
				break
			}
		}
	}
}

var words = strings.Fields(`amount status day gift from it must be is not never no and or but , ; . : ( ) if then unless when only between than at least most more
	equal to in one of the a every order have with required unique empty null positive valid before after within days ago characters digits long contain start
	match followed by 0 1 5 2020 1.5 50% 1e9 99999999999999999999999999999999999999999 2024-02-30 2024-01-31 'x' "" ' OR ^a+$ ^[ / * + - = <= true today`)

func TestAnyWordsGiveValidRulesOrAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			text := "amount " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 7).Draw(t, "words"), " ")
			text = rapid.SampledFrom([]string{"", "status must be ", "day is ", "no "}).Draw(t, "start") + strings.TrimPrefix(text, rapid.SampledFrom([]string{"", "amount "}).Draw(t, "cut"))
			found := plain.Read(text, shop)
			if len(found.Candidates)+len(found.Omissions) == 0 && strings.Trim(text, ".; ") != "" {
				t.Fatalf("%q gave nothing", text)
			}
			for _, candidate := range found.Candidates {
				if problems := check.Validate(candidate.Rule); len(problems) > 0 {
					t.Fatalf("%q gave %s: %v", text, candidate.Rule, problems)
				}
			}
		}
	})
}

func TestLongSentencesAreReadOrRefusedInBoundedWork(t *testing.T) {
	for text, understood := range map[string]bool{
		"status is one of " + strings.Repeat("'a', ", 250) + "'b'":                  true,
		strings.Repeat("amount is positive, ", 20) + "day is required":              true,
		strings.Repeat("amount is 1 or 2 and ", 200) + "amount is 1":                false,
		strings.Repeat("(", 250) + "amount" + strings.Repeat(")", 250) + " is nice": false,
		"status is one of " + strings.Repeat("a, ", 5000):                           false,
	} {
		if found := plain.Read(text, shop); (len(found.Omissions) == 0) != understood {
			t.Errorf("%.40s… gave %d rules and %.300v", text, len(found.Candidates), found.Omissions)
		}
	}
}

func TestKeysAreUnderstoodOrAWholeSentenceIsOffered(t *testing.T) {
	visits, patients := bare("visit_id INT, patient_id INT, fee DOUBLE"), bare("id INT").Table
	visits.Table.Name.Table, patients.Name.Table = "visits", "patients"
	visits.Neighbours = []profile.Neighbour{{Name: "patients", Table: patients}}
	for text, want := range map[string]string{
		"Patient id must be a known patient": "foreign_key", "Each visit appears only once": `"columns":["visit_id"]`,
		"Patient id must be in": "“Patient id must exist in patients”", "fee must be": "“fee is between 0 and 100”",
	} {
		if found := plain.Read(text, visits); !strings.Contains(fmt.Sprint(lists.Map(found.Candidates, func(c rules.Candidate) string { return c.Rule.String() }), found.Omissions), want) {
			t.Errorf("%q gave %+v", text, found)
		}
	}
}
