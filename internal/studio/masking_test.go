package studio

import (
	"context"
	"errors"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/store"
)

func TestWhichTagsMarkPersonalData(t *testing.T) {
	for tag, want := range map[rules.Label]bool{
		{Key: "pii"}: true, {Key: "PII", Value: "email"}: true, {Key: "contains_pii", Value: "true"}: true, {Key: "class.us_ssn"}: true,
		{Key: "personal-data"}: true, {Key: "classification", Value: "Restricted"}: true, {Key: "kind", Value: "PII"}: true,
		{Key: "pii", Value: "false"}: false, {Key: "classification", Value: "public"}: false, {Key: "classification"}: false, {Key: "tier", Value: "gold"}: false,
	} {
		if marksPersonalData(tag) != want {
			t.Errorf("%v marks personal data: %t", tag, !want)
		}
	}
}

type failingTagger struct{ warehouse.Engine }

func (failingTagger) Tags(context.Context, rules.Scope) (map[string]rules.TableTags, error) {
	return nil, errors.New("the catalog is down")
}

func TestATableWhoseTagsCannotBeReadIsMaskedWhole(t *testing.T) {
	stored, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	s := New(Config{State: stored.State, Results: stored.Results, Engines: map[string]warehouse.Engine{"main": failingTagger{}}})
	defer s.Close()
	mask := s.Tables.masking.forAll(t.Context())
	for catalog, want := range map[string]bool{"main": true, "local": false} {
		if mask(rules.OriginOf(rules.TableName{Catalog: catalog, Schema: "s", Table: "t"}, "id")) != want {
			t.Errorf("a column in %s is masked: %t", catalog, !want)
		}
	}
}
