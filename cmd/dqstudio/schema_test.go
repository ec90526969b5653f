//go:build cgo

package main

import (
	"os"
	"strings"
	"testing"
)

func TestSchemaCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("project", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"project/common.py": "import dbsa\npii = dbsa.PII(PHONE=dbsa.DataType(drop_on=dbsa.PII.INSERT))\n",
		"project/riders.py": "import dbsa\nfrom common import pii\nclass Riders(dbsa.Table):\n  id = dbsa.Bigint()\n  phone = dbsa.Varchar(pii=pii.PHONE)\n",
		"mixed.py":          "import dbsa\nclass Good(dbsa.Table):\n  at = dbsa.Time()\nclass Bad(dbsa.Table):\n  id = make()\n",
		"next.yml":          "table: riders\ncolumns:\n- {name: id, type: bigint}\n- {name: city, type: text}\n",
		"riders.csv":        "id,phone\n1,\n",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const insert = " --dialect presto --statement insert_into_from_table --from new"
	for command, want := range map[string]struct {
		status int
		says   string
	}{
		"sql project" + insert:                                          {0, `NULL AS "phone"`},
		"sql project/riders.py" + insert:                                {2, "PHONE of the column phone is handled is unknown"},
		"sql mixed.py --class Good --dialect presto":                    {0, `"at" TIME`},
		"sql mixed.py --class Good --dialect hive":                      {1, "Hive cannot hold good: it has no time type"},
		"sql mixed.py --class Bad --dialect presto":                     {1, "mixed.py: line 5: Bad is left out"},
		"sql project --class Rider --dialect presto":                    {2, "such as Riders"},
		"sql project --dialect oracle":                                  {2, "choose one of databricks"},
		"sql project --dialect hive --statement delete_from":            {2, "Hive has no statement"},
		"sql gone.py --dialect hive":                                    {2, "gone.py"},
		"statements --dialect hive":                                     {0, "msck_table"},
		"markdown --ns --dialect presto mixed.py":                       {1, "\n## mixed.good"},
		"validate project next.yml":                                     {0, "Tables read: 2."},
		"validate project --dialect redshift":                           {1, "id needs an encoding"},
		"validate project/common.py":                                    {2, "no table is declared"},
		"yaml project":                                                  {0, "drop_on: insert"},
		"draft --table riders.csv":                                      {0, "table: riders"},
		"diff project next.yml":                                         {1, "BREAKING  riders: the column phone is removed"},
		"diff next.yml next.yml --format json":                          {0, `"changes": []`},
		"alter next.yml --from project --dialect postgres":              {0, "-- DESTRUCTIVE: Drops phone"},
		"alter next.yml --table riders.csv --dialect duckdb --schema s": {0, `ALTER TABLE "s"."riders" ADD COLUMN "city" VARCHAR;`},
		"alter next.yml --dialect duckdb":                               {2, "either --from"},
		"rules project --table riders.csv":                              {0, "phone_is_dropped_on_insert"},
	} {
		if status, out, errs := runSchema(t, strings.Fields(command)...); status != want.status || !strings.Contains(out+errs, want.says) {
			t.Errorf("%s gives status %d and\n%s%s\nwant %d and %q", command, status, out, errs, want.status, want.says)
		}
	}
}
