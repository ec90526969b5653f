//go:build cgo

package duckdb

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"dqstudio/rules"
)

type (
	options = rules.ReadOptions
	types   = map[string]rules.TypeKind
)

const noRows = "none"

// readCase is a file and how it must be read. By default that is as the rows 1, a and 2, b.
type readCase struct {
	content string
	options options
	columns string
	rows    string
	// remarks lists what the reading reports: "option@line" for a question, "reject@line", and "note".
	remarks string
	// refusal is a part of the error for a file that cannot be read.
	refusal string
}

func runReadCases(t *testing.T, extension string, cases map[string]readCase) {
	r := newRig(t, Config{})
	for name, tt := range cases {
		t.Run(name, func(t *testing.T) {
			r.write(t, name+extension, tt.content)
			table, err := r.tryOpen(t, rules.JoinName(name), tt.options)
			if tt.refusal != "" {
				r.wantError(t, err, rules.ErrInvalid, tt.refusal)
				return
			}
			must(t, err)
			wantEqual(t, "columns", columnsOf(table), cmp.Or(tt.columns, "id bigint, name string"))
			wantEqual(t, "rows", cmp.Or(r.rowsOf(t, table), noRows), cmp.Or(tt.rows, "1|a / 2|b"))
			wantEqual(t, "remarks", remarksOf(table.Reading), tt.remarks)
		})
	}
}

func remarksOf(reading *rules.Reading) string {
	var remarks []string
	for _, question := range reading.Questions {
		remarks = append(remarks, fmt.Sprint(question.Field, "@", question.Line))
	}
	for _, row := range reading.Rejected {
		remarks = append(remarks, fmt.Sprint("reject@", row.Line))
	}
	for range reading.Notes {
		remarks = append(remarks, "note")
	}
	return strings.Join(remarks, " ")
}

func TestCSVAsReportsAreSaved(t *testing.T) {
	const amounts = "name string, n double"
	runReadCases(t, ".csv", map[string]readCase{
		"title, commas and a total": {
			content: "\ufeffBericht;\r\n;\r\nname;n\r\na;1.250,5\r\nb;2,5\r\nGesamtsumme;1.253,0\r\n", columns: amounts, rows: "a|1250.5 / b|2.5 / Gesamtsumme|1253.0", remarks: "last_row@6 note",
		},
		"a total above a source":  {content: "name,n\na,1.5\nTotal (1 row),1.5\n\nSource: ERP,\n", columns: amounts, rows: "a|1.5 / Total (1 row)|1.5 / Source: ERP|∅", remarks: "last_row@3"},
		"a comma in the title":    {content: "Prices, as agreed\n\nname;n\na;2,5\nb;4,0\nc;1,5;ask\nd;0,5\n", columns: amounts, rows: "a|2.5 / b|4.0 / d|0.5", remarks: "reject@6 note"},
		"lists in a cell":         {content: "name,tags\nAnn,a;b\nBob,c;1\nCy,d;2\n", columns: "name string, tags string", rows: "Ann|a;b / Bob|c;1 / Cy|d;2"},
		"a total with no label":   {content: "name;n\na;1,5\nb;2,5\nc;3\n;7\n", columns: amounts, rows: "a|1.5 / b|2.5 / c|3.0 / ∅|7.0", remarks: "last_row@5"},
		"a last row with no name": {content: "name;n\na;1,5\nb;2,5\nc;3\n;8\n", columns: amounts, rows: "a|1.5 / b|2.5 / c|3.0 / ∅|8.0"},
		"Total among the firms":   {content: "name,n\na,3.5\nTotal,1.5\nb,5.5\n", columns: amounts, rows: "a|3.5 / Total|1.5 / b|5.5"},
		"a subtotal and a tax":    {content: "name,n\na,1.5\nSubtotal,1.5\nTax,0.5\nTotal,2.0\n", columns: amounts, rows: "a|1.5 / Subtotal|1.5 / Tax|0.5 / Total|2.0", remarks: "last_row@3"},
		"a long sum": {
			content: "name;n\n" + strings.Repeat("a;1,5\n", 1000) + ";1.500,0\nFrom ERP;\n", columns: amounts, rows: strings.Repeat("a|1.5 / ", 1000) + "∅|1500.0 / From ERP|∅", remarks: "last_row@1002",
		},
		"a sum in the middle": {
			content: "name,n\n" + strings.Repeat("a,0.5\n", 198) + ",99.0\nb,0.5\n", columns: amounts, rows: strings.Repeat("a|0.5 / ", 198) + "∅|99.0 / b|0.5",
		},
		"a spreadsheet's days": {content: "id,OrderDate\n1,45322\n", columns: "id bigint, OrderDate bigint", rows: "1|45322", remarks: "note"},
		"numbers like them":    {content: "updates,day\n45322,31\n", columns: "updates bigint, day bigint", rows: "45322|31"},
		"a wider header again": {content: "id,name\n1,a\nid,name,size\n2,b\n", remarks: "reject@3"},
		"a firm called Total":  {content: "name,n\nTotal,1.5\nTotal Wine,2.5\n", columns: amounts, rows: "Total|1.5 / Total Wine|2.5"},
		"two files joined":     {content: "\ufeffid,name\n1,a\n\ufeffid,name\n2,b\n", remarks: "note"},
		"unseen marks":         {content: "\ufeff\ufeffid,name\u200b\n1,a\n2,b\n\x1a"},
		"a fence":              {content: "```csv\nid,name\n1,a\n2,b\n```\n", remarks: "note"},
		"lines in quotes":      {content: "\"id;name\"\n\"1;a\"\n", columns: "id;name string", rows: "1;a", remarks: "separator@1"},
		"separate accents":     {content: "id,name\n1,e\u0301\n", rows: "1|e\u0301", remarks: "note"},
		"a narrow space":       {content: "at\n1/31/2024 2:05\u202fPM\n", columns: "at timestamp", rows: "2024-01-31 14:05:00+00"},
		"a web page":           {content: "<!DOCTYPE html>\n<p>Sign in, please", refusal: "this is a web page"},
		"endless cells":        {content: "id,name\n1,a\n" + strings.Repeat(",", 50_000) + "x\n2,b\n", remarks: "reject@3"},
	})
	runReadCases(t, ".parquet", map[string]readCase{"not Parquet": {content: "id,name\n1,a\n2,b\n", refusal: "it is cut short, or is not Parquet"}})
}

func TestCSVLayout(t *testing.T) {
	runReadCases(t, ".csv", map[string]readCase{
		"mixed line ends":         {content: "id,name\r\n1,a\r2,b"},
		"byte-order mark":         {content: "\ufeff\"id\",name\n1,a\n2,b\n"},
		"UTF-16":                  {content: "\xff\xfei\x00d\x00\n\x001\x00", columns: "id bigint", rows: "1"},
		"named encoding":          {content: "id,name\n1,\xe9\x80\n", options: options{Encoding: "windows-1252"}, rows: "1|é€"},
		"wrong encoding":          {content: "id,name\n1,a\n2,\xe9\n", refusal: "line 3: this is not utf-8 text: set the encoding"},
		"wrong after a mark":      {content: "\ufeffid,name\n2,\xe9\n", refusal: "line 2: this is not utf-8"},
		"wrong named encoding":    {content: "id,name\n1,\x81\n", options: options{Encoding: "shift_jis"}, refusal: "line 2: this is not shift_jis"},
		"unknown encoding":        {content: "a", options: options{Encoding: "morse"}, refusal: "not a known encoding"},
		"UTF-16 without a mark":   {content: "i\x00d\x00\n\x00", refusal: "set the encoding"},
		"a renamed workbook":      {content: "PK\x03\x04\x14\x00", refusal: "not text"},
		"empty":                   {content: " \n\n", refusal: "it is empty"},
		"semicolons":              {content: "id;name\n1;a,x\n2;b,y\n", rows: "1|a,x / 2|b,y"},
		"pipes":                   {content: "id|name\n1|a\n2|b\n"},
		"separator line":          {content: "sep=:\nid:name\n1:a\n2:b\n"},
		"separator option":        {content: "id name\n1 a\n2 b\n", options: options{Separator: " "}},
		"bad separator":           {content: "a", options: options{Separator: "::"}, refusal: "the separator is"},
		"two separators fit":      {content: "a;b,c\nx;y,z\n", columns: "a string, b,c string", rows: "x|y,z", remarks: "separator@1"},
		"types pick a separator":  {content: "id,a;b\n1,x;y\n", columns: "id bigint, a;b string", rows: "1|x;y"},
		"semicolons in a column":  {content: "tags\na;b\nc\nd;e\n", columns: "tags string", rows: "a;b / c / d;e"},
		"commas in one column":    {content: "amount\n1,5\n2,5\n3\n", columns: "amount bigint", rows: "3", remarks: "separator@2 reject@2 reject@3"},
		"padded":                  {content: "id, name\n1, a\n2, \"b\"\n"},
		"spaces in text are kept": {content: "id ,name\n 1 , a \n", rows: "1| a "},
		"title":                   {content: "Sales, 2024\n\nid,name,x\n1,a,y\n", columns: "id bigint, name string, x string", rows: "1|a|y", remarks: "note"},
		"padded title":            {content: "Sales,\n,\nid,name\n1,a\n2,b\n", remarks: "note"},
		"title above text":        {content: "Sales\na,b,c\nx,y,z\n", columns: "a string, b string, c string", rows: "x|y|z", remarks: "note"},
		"comments":                {content: "# one\n# two; three\nid,name\n1,a\n2,b\n", remarks: "note"},
		"details above":           {content: "Exported by,Ann\nOn,2024-01-01\n\na,b,c\nx,y,z\n", columns: "a string, b string, c string", rows: "x|y|z", remarks: "note"},
		"header named with #":     {content: "#,name\n1,a\n2,b\n", columns: "# bigint, name string"},
		"header option":           {content: "x,y\nid,name\n1,a\n2,b\n", options: options{HeaderRow: 2}},
		"header past the end":     {content: "id\n1\n", options: options{HeaderRow: 9}, refusal: "line 9: there is no header"},
		"header only":             {content: "id,name\n,\n,\n", columns: "id string, name string", rows: noRows, remarks: "note"},
		"no header":               {content: "1,a\n2,b\n", columns: "_c0 bigint, _c1 string", remarks: "header_row@1"},
		"no header, as told":      {content: "1,a\n2,b\n", options: options{HeaderRow: rules.NoHeader}, columns: "_c0 bigint, _c1 string"},
		"years as names":          {content: "name,2023,2024\na,5,6\n", columns: "name string, 2023 bigint, 2024 bigint", rows: "a|5|6"},
		"dates as names":          {content: "name,1/22/20\na,5\n", columns: "name string, 1/22/20 bigint", rows: "a|5"},
		"index column":            {content: ",name\n1,a\n2,b\n", columns: "_c0 bigint, name string"},
		"repeated names":          {content: "a,A,a_2\n1,2,3\n", columns: "a bigint, A_3 bigint, a_2 bigint", rows: "1|2|3", remarks: "note"},
		"trailing separators":     {content: "id,name,\n1,a,\n2,b\n"},
		"on rows only":            {content: "id,name\n1,a,\n2,b,\n"},
		"empty lines":             {content: "\nid,name\n1,a\n\n  \n2,b\n\n"},
		"a row of NULLs":          {content: "id,name\n1,a\n,\n2,\"\"\n,\n", rows: "1|a / ∅|∅ / 2|∅", remarks: "note note"},
		"gaps in one column":      {content: "id\n1\n\n\"\"\n2\n", columns: "id bigint", rows: "1 / ∅ / 2", remarks: "note"},
		"ragged rows":             {content: "id,name\n1,a\n3\n4,x,y\n5,x,\n2,b\n6,c\n", rows: "1|a / 2|b / 6|c", remarks: "reject@3 reject@4 reject@5"},
		"first row too long":      {content: "id,name\nx,y,z\n1,a\n2,b\n", remarks: "reject@2"},
		"every row too long":      {content: "a,b\nx,y,z\nu,v,w\n", columns: "a string, b string", rows: noRows, remarks: "separator@2 reject@2 reject@3"},
		"unclosed quote":          {content: "id,name\n1,a\n3,\"x\n2,\"b\"\n4,\"y\n", remarks: "reject@3 reject@5"},
		"quotes in text":          {content: "id,name\n1,5\" nail\n2,\"\"\"b\"\"\nc\"\n3\n", rows: "1|5\" nail / 2|\"b\"\nc", remarks: "reject@5"},
		"totals":                  {content: "name,n\na,1\nb,2\nTotal,3\n", columns: "name string, n bigint", rows: "a|1 / b|2 / Total|3", remarks: "last_row@4"},
		"units":                   {content: "id,name\nno.,\n1,a\n2,b\n", columns: "id string, name string", rows: "no.|∅ / 1|a / 2|b", remarks: "first_row@2 types@2"},
		"first and last row":      {content: "id,name\nno.,\n1,a\n2,b\nTotal,\n", options: options{FirstRow: 3, LastRow: 4}},
	})
}

func TestTSVTakesStrayQuotesAsText(t *testing.T) {
	runReadCases(t, ".TSV", map[string]readCase{
		"quotes": {content: "id\tname\n1\t\"Big\" Al, Jr\n2\t\"x\ty\"\n", rows: "1|\"Big\" Al, Jr / 2|x\ty"},
	})
}

func TestCSVTypes(t *testing.T) {
	column := func(values string) string { return "v\tx\n" + strings.ReplaceAll(values, "|", "\tx\n") + "\tx\n" }
	one := func(values, typ, want, remarks string, with options) readCase {
		return readCase{content: column(values), options: with, columns: "v " + typ + ", x string", rows: strings.ReplaceAll(want, "|", "|x / ") + "|x", remarks: remarks}
	}
	text := func(values, remarks string) readCase { return one(values, "string", values, remarks, options{}) }
	typed := func(values, typ, want string) readCase { return one(values, typ, want, "", options{}) }
	as := func(kind rules.TypeKind) options { return options{Types: types{"V": kind}} }
	runReadCases(t, ".csv", map[string]readCase{
		"missing words":        typed("1|NA|n/a|NULL|| ", "bigint", "1|∅|∅|∅|∅|∅"),
		"Namibia":              text("NA|DE|None", ""),
		"only missing words":   text("NA|NA", ""),
		"own missing words":    one("1|-999|?|2|-999", "bigint", "1|∅|∅|2|∅", "", options{MissingWords: []string{"-999", "?"}}),
		"own words in text":    one("na|DE|null", "string", "∅|DE|null", "", options{MissingWords: []string{"NA"}}),
		"but not if fixed":     one("NA|DE", "string", "NA|DE", "", options{MissingWords: []string{"NA"}, Types: types{"v": rules.TypeString}}),
		"NA both ways":         {content: "a,b\n1,NA\nNA,x\n", columns: "a bigint, b string", rows: "1|NA / ∅|x", remarks: "missing_words@0"},
		"leading zeros":        text("10001|00501", ""),
		"telephones":           text("+4915123456|+3312345678", ""),
		"a fraction":           typed("1|1.6|-0.25|1e3|NaN", "double", "1.0|1.6|-0.25|1000.0|nan"),
		"printed doubles":      typed("0.30000000000000004|0.00012345678901234567", "double", "0.30000000000000004|0.00012345678901234567"),
		"64 bits":              typed("-9223372036854775808|9007199254740993", "bigint", "-9223372036854775808|9007199254740993"),
		"huge":                 typed("1|-12345678901234567890123", "decimal(38,0)", "1|-12345678901234567890123"),
		"long amounts":         typed("0.5|99999999999999.99", "decimal(38,2)", "0.50|99999999999999.99"),
		"too huge":             text("1|"+strings.Repeat("9", 39), "types@3"),
		"an odd value":         text("1|2|0x10", "types@4"),
		"thousands":            typed("1,234|1,234,567|5", "bigint", "1234|1234567|5"),
		"decimal commas":       typed("1.234,5|12,5|1.000", "double", "1234.5|12.5|1000.0"),
		"three decimals":       typed("1.234|5.678", "double", "1.234|5.678"),
		"a comma in doubt":     text("1,234|5", "decimal_mark@2"),
		"settled as thousands": one("1,234|5", "bigint", "1234|5", "", options{DecimalMark: "."}),
		"settled as decimals":  one("1,234|5", "double", "1.234|5.0", "", options{DecimalMark: ","}),
		"both marks":           text("1.5|2,5", "decimal_mark@3"),
		"addresses":            text("192.168.100.200", "decimal_mark@2"),
		"currency":             text("5|$1,200.50", "types@3"),
		"currency, as told":    one("(5)|$1,200.50", "double", "-5.0|1200.5", "", as(rules.TypeDouble)),
		"booleans":             typed("true|FALSE|NA", "boolean", "true|false|∅"),
		"yes and no":           text("yes|no", ""),
		"dates and times":      typed("2024-01-31|2024-01-31T10:00+01:00", "timestamp", "2024-01-31 00:00:00+00|2024-01-31 09:00:00+00"),
		"day first":            typed("01/02/2024|13/02/2024", "date", "2024-02-01|2024-02-13"),
		"month first":          typed("01/02/2024|02/13/2024", "date", "2024-01-02|2024-02-13"),
		"order in doubt":       text("01/01/2024|01/02/2024", "date_order@3"),
		"order given":          one("01/02/24", "date", "2024-01-02", "", options{DateOrder: rules.MonthFirst}),
		"order disproved":      one("13/02/2024", "string", "13/02/2024", "date_order@2", options{DateOrder: rules.MonthFirst}),
		"both orders":          text("13/02/2024|02/13/2024", "date_order@3"),
		"short years":          text("31/01/24", "date_order@2"),
		"two spellings":        text("2024-01-31|31 Jan 2024", "types@3"),
		"no such day":          text("2024-01-31|2024-02-28|2024-02-30", "types@4"),
		"fixed as text":        one("1|NA", "string", "1|NA", "", as(rules.TypeString)),
		"fixed as int":         one("007|2.0|2.5|x|3000000000|NA", "int", "7|2|∅", "reject@4 reject@5 reject@6", as(rules.TypeInt)),
		"fixed as decimal":     one("1.5|2.25", "decimal(38,2)", "1.50|2.25", "", as(rules.TypeDecimal)),
		"fixed as date":        one("2024-01-31|1 Feb 2024|2024-01-31 10:00", "date", "2024-01-31|2024-02-01", "reject@4", as(rules.TypeDate)),
		"numbers as dates":     one("45322|20240201|2024|20241301", "date", "2024-01-31|2024-02-01", "reject@4 reject@5", as(rules.TypeDate)),
		"serials as times":     one("45322.4375", "timestamp", "2024-01-31 10:30:00+00", "", as(rules.TypeTimestamp)),
		"a number among dates": one("2024-01-31|45322", "date", "2024-01-31", "reject@3", as(rules.TypeDate)),
		"fixed without a zone": one("2024-01-31 10:00", "timestamp_ntz", "2024-01-31 10:00:00", "", as(rules.TypeTimestampNTZ)),
		"fixed but in doubt":   one("01/02/2024", "string", "01/02/2024", "date_order@2", as(rules.TypeDate)),
		"fixed, no column":     one("1", "bigint", "1", "types@0", options{Types: types{"gone": rules.TypeInt}}),
		"unknown type":         {content: "v\n1\n", options: as("money"), refusal: `V cannot be read as "money"`},
		"semicolons in doubt":  {content: "a;b\n1.234;x\n", columns: "a string, b string", rows: "1.234|x", remarks: "decimal_mark@2"},
		"a column shows marks": {content: "a;b\n1.234;0,5\n", columns: "a bigint, b double", rows: "1234|0.5"},
		"a list, not a number": {content: "a,b\n\"1,2\",0.5\n", columns: "a string, b double", rows: "1,2|0.5", remarks: "decimal_mark@2"},
		"a column shows order": {content: "a,b\n1/2/2024,1/20/2024\n", columns: "a date, b date", rows: "2024-01-02|2024-01-20"},
	})
}

func TestJSON(t *testing.T) {
	runReadCases(t, ".json", map[string]readCase{
		"array":             {content: "\ufeff[\n{\"id\": 1, \"name\": \"a\"},\n{\"name\": \"\\u0062\", \"id\": 2}\n]"},
		"lines":             {content: "{\"id\":1,\"name\":\"a\"}\r\n\r\n{\"id\":2,\"name\":\"b\"}"},
		"indented objects":  {content: "{\n\"id\":1,\n\"name\":\"a\"}\n{\n\"id\":2,\"name\":\"b\"\n}"},
		"late keys":         {content: `[{"id":1},{"id":2.5,"name":""},{"id":null}]`, columns: "id double, name string", rows: "1.0|∅ / 2.5| / ∅|∅"},
		"strings stay text": {content: `[{"a":"1","b":"true","c":"NA","d":"2024-01-31"}]`, columns: "a string, b string, c string, d date", rows: "1|true|NA|2024-01-31"},
		"quoted amounts":    {content: `[{"a":"1.50"}]`, columns: "a string", rows: "1.50", remarks: "types@1"},
		"mixed":             {content: "{\"a\":1}\n{\"a\":\"2\"}", columns: "a string", rows: "1 / 2", remarks: "types@2"},
		"mixed, as told":    {content: "{\"a\":1}\n{\"a\":\"2\"}", options: options{Types: types{"a": rules.TypeBigInt}}, columns: "a bigint", rows: "1 / 2"},
		"a missing word":    {content: `[{"a":1.234},{"a":"N/A"}]`, options: options{DecimalMark: ","}, columns: "a double", rows: "1.234 / ∅"},
		"huge":              {content: `[{"a":12345678901234567890123,"b":[12345678901234567890123]}]`, columns: "a decimal(38,0), b array<string>", rows: "12345678901234567890123|[12345678901234567890123]"},
		"keys by case":      {content: `[{"a":1,"A":2}]`, columns: "a bigint, A_2 bigint", rows: "1|2", remarks: "note"},
		"nested": {
			content: `[{"s":{"n":1,"l":[]}},{"s":{"n":1.5,"l":[1,"x"],"it's \"a\"":true}},{}]`,
			columns: "s struct<n:double,l:array<string>,`it's \"a\"`:boolean>",
			rows:    `{'n': 1.0, 'l': [], 'it\'s "a"': NULL} / {'n': 1.5, 'l': [1, x], 'it\'s "a"': true} / ∅`,
		},
		"odd nesting":      {content: `[{"a":{},"b":{"k":1,"K":2},"c":[{}]}]`, columns: "a string, b string, c array<string>", rows: `{}|{"k":1,"K":2}|['{}']`},
		"list or object":   {content: "{\"a\":[1]}\n{\"a\":{\"b\":1}}", columns: "a string", rows: `[1] / {"b":1}`, remarks: "types@1"},
		"damaged lines":    {content: "{\"id\":\n{\"id\":1,\"name\":\"a\"}\n[1]\n{\"id\":1,\"id\":2}\n{\"id\":2,\"name\":\"b\"}\n{} x", remarks: "reject@1 reject@3 reject@4 reject@6"},
		"damaged array":    {content: "[\n{\"id\":1},\n{\"id\":NaN}]", refusal: "line 3: this is not valid JSON"},
		"truncated array":  {content: "[\n{\"id\":1}", refusal: "line 2: this is not valid JSON"},
		"wrong encoding":   {content: "[\n{\"id\":\"\xe9\"}]", refusal: "line 2: this is not utf-8"},
		"no objects":       {content: "[1, 2]", refusal: "line 1: this is not an object"},
		"no rows":          {content: "[]", refusal: "it is empty"},
		"one wrapping row": {content: `{"data":[{"a":1}]}`, columns: "data array<struct<a:bigint>>", rows: "[{'a': 1}]", remarks: "note"},
	})
}
