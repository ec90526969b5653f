package contract

import (
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func TestADeclaredTypeMatchesByPrefixAndSynonym(t *testing.T) {
	for _, tt := range []struct {
		declared, live string
		want           bool
	}{
		{"integer", "int", true}, {"INT4", "int", true}, {"integer", "bigint", false}, {"int", "interval day", false},
		{"varchar", "string", true}, {"Character Varying(20)", "string", true}, {"uuid", "string", true}, {"text", "int", false},
		{"numeric", "decimal(8,2)", true}, {"double  precision", "double", true}, {"NUMBER", "bigint", true},
		{"timestamp", "timestamp_ntz", true}, {"timestamp(3) with time zone", "timestamp_ntz", false}, {"date", "timestamp", false},
		{"timest", "timestamp", true}, {"geography", "int", false},
		{"text[]", "array<string>", true}, {"array<int>", "array<string>", false},
		{"struct<a:int>", "struct<b:string,a:int>", true}, {"struct<a:int>", "struct<b:int>", false},
	} {
		live, err := sqlexpr.ParseType(tt.live)
		if err != nil {
			t.Fatal(err)
		}
		table := rules.Table{Columns: []rules.Column{{Name: "c", Type: live}}}
		if differences := (Shape{Columns: []Column{{Name: "C", Type: ParseType(tt.declared)}}}).Differences(table); (len(differences) == 0) != tt.want {
			t.Errorf("%s against %s: %v", tt.declared, tt.live, differences)
		}
	}
}

func TestCompareTypes(t *testing.T) {
	opposite := map[Shift]Shift{Same: Same, Wider: Narrower, Changed: Changed}
	for _, tt := range []struct {
		before, after string
		want          Shift
	}{
		{"int", "INTEGER", Same}, {"text", "string", Same}, {"numeric(8,2)", "decimal(8, 2)", Same}, {"timestamp", "timestamp without time zone", Same},
		{"smallint", "bigint", Wider}, {"real", "double precision", Wider}, {"varchar(10)", "varchar(20)", Wider}, {"varchar(10)", "text", Wider},
		{"decimal(8,2)", "decimal(10,4)", Wider}, {"array<int>", "array<bigint>", Wider}, {"struct<a:int>", "struct<a:int,b:int>", Wider},
		{"decimal(8,2)", "decimal(8,4)", Changed}, {"int", "string", Changed}, {"int", "double", Changed}, {"date", "timestamp", Changed},
		{"timestamptz", "timestamp", Changed}, {"timestamp(0)", "timestamp", Wider}, {"char", "text", Wider}, {"char(10)", "varchar(10)", Wider},
		{"uuid", "text", Changed}, {"timestamptz", "timestamp_ntz", Changed}, {"geography", "geometry", Changed},
	} {
		before, after := ParseType(tt.before), ParseType(tt.after)
		if got, back := CompareTypes(before, after), CompareTypes(after, before); got != tt.want || back != opposite[tt.want] {
			t.Errorf("%s to %s is %d, and back %d; want %d", tt.before, tt.after, got, back, tt.want)
		}
	}
}
