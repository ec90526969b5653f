package declared_test

import (
	"net/url"
	"strings"
	"testing"

	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
)

const everything = `# A comment.
table: rides
prefix: fct_
schema: main.city
comment: "Two\nlines."
columns:
  - {name: id, type: bigint, encode: ZSTD, default: "0", jsonpath: $.id, hidden: true}
  - {name: rider, type: "row<mail: varchar, age: integer>", pii: PERSON, comment: Who rode.}
  - {name: ds, type: varchar(10), partition: true, value: "'{{ ds }}'"}
properties:
  bucket: {by: [id, ds], count: 4}
  format: ORC
  sortkey: [ds]
  distribution_key: id
  distribution_style: KEY
pii:
  PERSON: {drop_on: delete, transform_on_insert: "SHA1({quoted_name})"}
  OTHER: {unknown: true}
retention: {days: 90, partition: {ds: "IF(1 = 1, 'a', 'b')"}}
anonymisation: {days: 30}
manual_anonymisation: true
`

func TestTheFormLosesNothing(t *testing.T) {
	form, err := declared.FormOfText(everything)
	if err != nil {
		t.Fatal(err)
	}
	if text, problems := form.Text(everything); text != everything || problems.Err() != nil {
		t.Errorf("an untouched form gave %v:\n%s", problems, text)
	}
	form.Name = "trips"
	want, _ := schema.ParseYAML(strings.Replace(everything, "rides", "trips", 1))
	if text, _ := form.Text(everything); text != schema.YAML(want) {
		t.Errorf("got\n%s\nwant\n%s", text, schema.YAML(want))
	}
}

func TestTheFormBlamesTheControlAtFault(t *testing.T) {
	for field, typed := range map[string]string{
		"columns.0.type": "decimal(x)", "columns.1.name": "ID", "schema": "", "retention.days": "soon", "retention": "ds", "bucket_count": "0", "table": "",
	} {
		sent := url.Values{
			"table": {"rides"}, "schema": {"city"}, "columns.0.name": {"id"}, "columns.0.type": {"bigint"},
			"columns.1.name": {"mail"}, "columns.1.type": {"varchar"}, "columns.1.pii": {"EMAIL"}, "columns.2.name": {""},
		}
		if text, problems := declared.ReadForm(sent).Text(""); problems.Err() != nil || !strings.Contains(text, "EMAIL:") {
			t.Fatalf("the valid form gave %v:\n%s", problems, text)
		}
		sent.Set(field, typed)
		if _, problems := declared.ReadForm(sent).Text(""); len(problems.Blocking().At(field)) != 1 {
			t.Errorf("%s = %q gave %+v", field, typed, problems)
		}
	}
}
