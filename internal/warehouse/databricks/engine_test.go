package databricks

import (
	"errors"
	"fmt"
	"testing"

	"github.com/databricks/databricks-sdk-go/service/catalog"

	"dqstudio/internal/sparktest"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

const user = "user@example.com"

func sales(table string) rules.TableName {
	return rules.TableName{Catalog: "main", Schema: "sales", Table: table}
}

func TestTypesComeFromTheirJSON(t *testing.T) {
	for encoded, want := range map[string]string{
		`"long"`: "bigint", `"integer"`: "int", `"byte"`: "tinyint", `"varchar(20)"`: "string", `"decimal(10,2)"`: "decimal(10,2)",
		`"timestamp_ntz"`: "timestamp_ntz", `"interval day to second"`: "interval day to second", `"geometry(OGC:CRS84)"`: "variant",
		`{"type": "map", "keyType": "string", "valueType": {"type": "array", "elementType": "short"}}`: "map<string,array<smallint>>",
		`{"type": "struct", "fields": [{"name": "a b:c", "type": "date", "nullable": true}]}`:          "struct<`a b:c`:date>",
	} {
		if got := typeOf(catalog.ColumnInfo{TypeJson: `{"name": "c", "type": ` + encoded + `}`}).String(); got != want {
			t.Errorf("%s is %s, want %s", encoded, got, want)
		}
	}
}

func TestAContextWithoutAnIdentityReadsNothing(t *testing.T) {
	fake := sparktest.NewWithoutWarehouse(t)
	engine := New(fake.Connect(), Config{})
	_, listErr := engine.Tables(t.Context())
	_, openErr := engine.Open(warehouse.AsUser(t.Context(), ""), sales("orders"), rules.ReadOptions{})
	for _, err := range []error{listErr, openErr, engine.Query(t.Context(), "SELECT 1", nil)} {
		if !errors.Is(err, rules.ErrNotSignedIn) || len(fake.Requests()) > 0 {
			t.Errorf("got %v, after %v", err, fake.Requests())
		}
	}
}

func TestOnlyQueriesRunAndTagsAreRead(t *testing.T) {
	fake := sparktest.New(t)
	fake.Exec("CREATE SCHEMA main.sales", "CREATE SCHEMA main.information_schema", "CREATE TABLE main.sales.orders (id INT) USING parquet",
		"CREATE VIEW main.sales.mine AS SELECT 1 AS id",
		"CREATE VIEW main.information_schema.table_tags AS SELECT * FROM VALUES ('sales', 'orders', 'tier', 'gold'), ('hr', 'people', 'tier', 'gold') t(schema_name, table_name, tag_name, tag_value)",
		"CREATE VIEW main.information_schema.column_tags AS SELECT 'sales' AS schema_name, 'orders' AS table_name, 'Email' AS column_name, 'pii' AS tag_name, NULL AS tag_value")
	engine, ctx := Governed{New(fake.Connect(), Config{})}, fake.As(t.Context(), user)
	if err := engine.Query(ctx, "DROP TABLE main.sales.orders", nil); !errors.Is(err, rules.ErrInvalid) {
		t.Errorf("a statement that is no query gives %v", err)
	}
	if _, err := engine.Open(ctx, sales("x/../orders?"), rules.ReadOptions{}); !errors.Is(err, rules.ErrNotFound) {
		t.Errorf("a name that is a path gives %v", err)
	}
	tags, err := engine.Tags(ctx, rules.Scope{Catalog: "main", Schema: "Sales"})
	if got := fmt.Sprint(tags); err != nil || got != "map[main.sales.orders:{[{tier gold}] map[email:[{pii }]]}]" {
		t.Errorf("the tags are %s, %v", got, err)
	}
	plain, view := engine.SameForAll(ctx, sales("orders")), engine.SameForAll(ctx, sales("mine"))
	fake.AddPolicy("main")
	if underPolicy := engine.SameForAll(ctx, sales("orders")); plain != nil || !errors.Is(view, rules.ErrForbidden) || !errors.Is(underPolicy, rules.ErrForbidden) {
		t.Errorf("a table gives %v, a view %v, and a table under a policy %v", plain, view, underPolicy)
	}
}
