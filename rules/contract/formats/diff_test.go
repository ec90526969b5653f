package formats

import (
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

const odcsHead = "apiVersion: v3.1.0\nkind: DataContract\nid: orders\nversion: 1.0.0\nstatus: active\n"

const orders = odcsHead + `customProperties: [{property: consumers, value: [finance]}]
slaProperties: [{property: freshness, value: 6, unit: h, element: orders.seen}]
schema:
  - name: orders
    quality:
      - {metric: rowCount, mustBeGreaterThan: 10}
      - {type: sql, query: SELECT count(*) FROM orders WHERE amount < 0, mustBeLessThan: 5}
    properties:
      - {name: id, logicalType: integer, physicalType: int, required: true, unique: true}
      - {name: seen, logicalType: timestamp, description: When.}
      - {name: amount, logicalType: number, logicalTypeOptions: {minimum: 0, maximum: 100}}
      - {name: code, physicalType: varchar(8), logicalTypeOptions: {pattern: "^a"}, quality: [{metric: nullValues, mustBe: 0}]}
      - {name: grade, quality: [{metric: invalidValues, arguments: {validValues: [a, b], pattern: "."}, mustBe: 0}]}
      - {name: status, logicalType: string, logicalTypeOptions: {enum: [open, paid]}}
      - {name: address, logicalType: object, properties: [{name: city, logicalType: string}, {name: zip}]}
`

func read(t testing.TB, text string) File {
	t.Helper()
	file, err := Read("", strings.NewReader(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEachChangeIsClassified(t *testing.T) {
	const breaks, safe = true, false
	for _, tt := range []struct {
		from, to string
		want     rules.ChangeKind
		breaking bool
	}{
		{"      - {name: status, logicalType: string, logicalTypeOptions: {enum: [open, paid]}}\n", "", contract.ColumnRemoved, breaks},
		{", {name: zip}", "", contract.ColumnRemoved, breaks},
		{"{name: zip}", "{name: zip}, {name: street}", contract.ColumnAdded, safe},
		{"{name: zip}", "{name: zip}, {name: street, required: true}", contract.RequiredColumnAdded, breaks},
		{"physicalType: int,", "physicalType: bigint,", contract.TypeWidened, safe},
		{"varchar(8)", "varchar(4)", contract.TypeNarrowed, breaks},
		{"logicalType: timestamp", "logicalType: string", contract.TypeChanged, breaks},
		{"[open, paid]", "[paid]", contract.ValuesNarrowed, breaks},
		{"[open, paid]", "[paid, due]", contract.ValuesNarrowed, breaks},
		{"[open, paid]", "[paid, open, due]", contract.ValuesWidened, safe},
		{"maximum: 100", "maximum: 99.5", contract.ValuesNarrowed, breaks},
		{"maximum: 100", "exclusiveMaximum: 100", contract.ValuesNarrowed, breaks},
		{"minimum: 0", "minimum: -1", contract.ValuesWidened, safe},
		{`pattern: "^a"`, `pattern: "^b"`, contract.ValuesNarrowed, breaks},
		{`pattern: "^a"`, `pattern: "^a", maxLength: 3`, contract.ValuesNarrowed, breaks},
		{"required: true, ", "", contract.GuaranteeLost, breaks},
		{"unique: true", "unique: false", contract.GuaranteeLost, breaks},
		{"nullValues, mustBe: 0", "nullValues, mustBeLessThan: 5", contract.GuaranteeLost, breaks},
		{"nullValues, mustBe: 0", "nullValues, mustBe: 0, severity: warning", contract.GuaranteeLost, breaks},
		{"value: 6", "value: 7", contract.GuaranteeLost, breaks},
		{"value: 6", "value: 5", contract.GuaranteeAdded, safe},
		{"mustBeLessThan: 5", "mustBeLessThan: 6", contract.GuaranteeLost, breaks},
		{"{name: zip}", "{name: zip, required: true}", contract.GuaranteeAdded, safe},
		{"mustBeGreaterThan: 10", "mustBeGreaterThan: 1", contract.GuaranteeLost, breaks},
		{"mustBeGreaterThan: 10", "mustBeGreaterThan: 20", contract.GuaranteeAdded, safe},
		{"{name: city, logicalType: string}", "{name: city, logicalType: string, physicalType: varchar(2)}", contract.TypeNarrowed, breaks},
		{"validValues: [a, b]", "validValues: [a, b, c]", contract.ValuesWidened, safe},
		{"FROM orders WHERE amount < 0", "from orders where amount<0", "", safe},
		{"When.", "When it was seen.", contract.DescriptionChanged, safe},
		{"  - name: orders\n", "  - name: orders\n    physicalName: sales\n", contract.TableMoved, breaks},
		{"required: true, unique: true", "primaryKey: true", "", safe},
		{"physicalType: int,", "physicalType: INTEGER,", "", safe},
		{"[open, paid]", "[paid, open]", "", safe},
		{"maximum: 100", "maximum: 100.0", "", safe},
		{"value: 6, unit: h", "value: 360, unit: min", "", safe},
	} {
		got := Diff(read(t, orders), read(t, strings.Replace(orders, tt.from, tt.to, 1)))
		kinds := slices.Compact(lists.Map(got.Changes, func(c rules.Change) rules.ChangeKind { return c.Kind }))
		if tt.want == "" && len(kinds) == 0 {
			continue
		}
		if !slices.Equal(kinds, []rules.ChangeKind{tt.want}) || got.Breaking != tt.breaking || tt.breaking != (len(got.Consumers) == 1) || tt.breaking != (len(got.Advice) == 1) {
			t.Errorf("%q to %q: %+v", tt.from, tt.to, got)
		}
	}
}

func TestModelsAreComparedByVersion(t *testing.T) {
	const one = `models:
  - name: riders
    config: {contract: {enforced: true}}
    columns: [{name: id, data_type: int}, {name: zip, data_type: text}]
    versions:
      - v: 1
`
	two := one + "      - {v: 2, columns: [{include: all, exclude: [zip]}]}\n"
	if got := Diff(read(t, one), read(t, two)); got.Breaking || len(got.Changes) != 1 {
		t.Errorf("a new version gives %+v", got)
	}
	if got := Diff(read(t, two), read(t, one)); !got.Breaking || len(got.Advice) > 0 {
		t.Errorf("a version that goes gives %+v", got)
	}
}

func TestAQueryChangesWithItsLiteralsAndTables(t *testing.T) {
	const text = "contract: {table: t, rules: [{sql: \"SELECT count(*) FROM hr.pay WHERE status = 'PAID'\"}]}"
	for from, to := range map[string]string{"PAID": "paid", "hr.": "other."} {
		if !Diff(read(t, text), read(t, strings.Replace(text, from, to, 1))).Breaking {
			t.Errorf("%s to %s does not break", from, to)
		}
	}
}
