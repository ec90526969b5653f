package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"dqstudio/internal/workspace"
)

type resource struct {
	Scopes    []string `yaml:"user_api_scopes"`
	Lifecycle struct {
		PreventDestroy bool `yaml:"prevent_destroy"`
	}
	Grants []struct {
		Principal  string
		Privileges []string
	}
	Resources []struct{ Name string }
	Config    appFile
}

type appFile struct {
	Command []string
	Env     []struct {
		Name, Value string
		InBundle    string `yaml:"value_from"`
		InFile      string `yaml:"valueFrom"`
	}
}

type resources map[string]map[string]resource

type bundleFile struct {
	Variables map[string]struct{ Default string }
	Resources resources
	Targets   map[string]struct {
		Variables map[string]string
		Resources resources
	}
}

func read[T any](t *testing.T, path string) (value T, text string) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(content, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value, string(content)
}

func TestTheBundleKeepsWhatHoldsData(t *testing.T) {
	bundle, _ := read[bundleFile](t, "../databricks.yml")
	for name, target := range bundle.Targets {
		kept := []resource{bundle.Resources["schemas"]["own_tables"], bundle.Resources["volumes"]["exports"]}
		usesLakebase := strings.HasPrefix(name, "lakebase")
		if usesLakebase {
			kept = append(kept, target.Resources["postgres_projects"]["state"])
		}
		if slices.ContainsFunc(kept, func(r resource) bool { return !r.Lifecycle.PreventDestroy }) {
			t.Errorf("%s: something that holds data can be destroyed", name)
		}
		endpoint := strings.ReplaceAll(target.Variables["lakebase_endpoint"], "${var.lakebase_project}", "p")
		if workspace.IsLakebaseEndpoint(endpoint) != usesLakebase || (len(target.Resources["postgres_roles"]) == 1) != usesLakebase {
			t.Errorf("%s: its endpoint %q and its role do not go with its name", name, endpoint)
		}
		if (len(target.Resources["apps"]["studio"].Resources) == 1) != strings.HasSuffix(name, "-model") {
			t.Errorf("%s: its model does not go with its name", name)
		}
	}
	for _, grant := range bundle.Resources["schemas"]["own_tables"].Grants {
		if !strings.Contains(grant.Principal, "service_principal") && !slices.Equal(grant.Privileges, []string{"USE_SCHEMA"}) {
			t.Errorf("%s could read quarantined rows", grant.Principal)
		}
	}
}

// The CLI refuses a bundle in which two types share a key.
func TestResourceKeysAreUniqueAcrossTypes(t *testing.T) {
	bundle, _ := read[bundleFile](t, "../databricks.yml")
	for name, target := range bundle.Targets {
		typeOf := map[string]string{}
		for _, declared := range []resources{bundle.Resources, target.Resources} {
			for kind, ofKind := range declared {
				for key := range ofKind {
					if other, taken := typeOf[key]; taken && other != kind {
						t.Errorf("%s: %s and %s both have the key %s", name, other, kind, key)
					}
					typeOf[key] = kind
				}
			}
		}
	}
}

func TestEveryReferenceOfTheBundleIsDeclared(t *testing.T) {
	bundle, text := read[bundleFile](t, "../databricks.yml")
	for _, found := range regexp.MustCompile(`\$\{(var|resources)\.(\w+)\.?(\w*)`).FindAllStringSubmatch(text, -1) {
		_, isVariable := bundle.Variables[found[2]]
		_, isShared := bundle.Resources[found[2]][found[3]]
		if _, isOfLakebase := bundle.Targets["lakebase"].Resources[found[2]][found[3]]; !isVariable && !isShared && !isOfLakebase {
			t.Errorf("%s} is not declared", found[0])
		}
	}
}

func TestTheAppAsksForWhatItUses(t *testing.T) {
	bundle, _ := read[bundleFile](t, "../databricks.yml")
	app, _ := read[appFile](t, "app/app.yaml")
	manifest, _ := read[struct {
		Version           int
		Name, Description string
		Specs             []struct{ Name, Description string } `yaml:"resource_specs"`
		Scopes            []string                             `yaml:"user_api_scopes"`
	}](t, "app/manifest.yaml")
	bundled := bundle.Resources["apps"]["studio"]
	if !slices.Equal(bundled.Scopes, workspace.UserScopes) || !slices.Equal(manifest.Scopes, workspace.UserScopes) {
		t.Errorf("the bundle asks for %v and the manifest for %v, but the code uses %v", bundled.Scopes, manifest.Scopes, workspace.UserScopes)
	}
	if manifest.Version != 1 || manifest.Name == "" || manifest.Description == "" || len(manifest.Specs) != len(app.Env) || !slices.Equal(app.Command, bundled.Config.Command) {
		t.Fatalf("the manifest %+v does not go with %+v", manifest, app)
	}
	for i, variable := range app.Env {
		// A fixed value would tie the package to one workspace.
		if variable.Value != "" || variable.InFile != manifest.Specs[i].Name || manifest.Specs[i].Description == "" {
			t.Errorf("%s does not come from a resource that the manifest describes", variable.Name)
		}
	}
	for _, variable := range bundled.Config.Env {
		if !strings.Contains(variable.Value, "${var.") && variable.InBundle != bundled.Resources[0].Name {
			t.Errorf("the bundle fixes %s", variable.Name)
		}
	}
}
