package workspace_test

import (
	"errors"
	"strings"
	"testing"

	"dqstudio/internal/sparktest"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

var ownSchema = rules.Scope{Catalog: "main", Schema: "dq_studio"}

func TestAWrongSettingIsOfferedNoStatement(t *testing.T) {
	fake := sparktest.NewWithoutWarehouse(t)
	t.Setenv("DATABRICKS_TOKEN", sparktest.Token("me@example.com"))
	t.Setenv("DATABRICKS_WAREHOUSE_ID", "")
	connection, err := workspace.New(workspace.Config{Host: fake.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	checks, err := connection.Inspect(t.Context(), workspace.Installation{Name: "dq", Schema: ownSchema, LakebaseEndpoint: "dq-studio"})
	wrong := 0
	for _, check := range checks {
		if strings.Contains(check.Title, "SQL warehouse") || strings.Contains(check.Title, "state in Lakebase") {
			wrong++
			if check.Trouble == "" || check.Fix != "" {
				t.Errorf("got %+v", check)
			}
		}
	}
	if err != nil || wrong != 3 {
		t.Errorf("%d checks were about the settings: %v", wrong, err)
	}
}

func TestARefusedSchemaIsNamed(t *testing.T) {
	fake := sparktest.NewWithoutWarehouse(t)
	fake.Deny(fake.App, sparktest.Browse, "main")
	if _, err := fake.Connect().App().OpenSchema(t.Context(), ownSchema); !errors.Is(err, rules.ErrForbidden) || !strings.Contains(err.Error(), "the schema main.dq_studio") {
		t.Errorf("got %v", err)
	}
}
