package handlers

import (
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// NewProfile is the body that profiles tables. A sample of 0, the default, is every row.
type NewProfile struct {
	SomeTables
	rules.ProfileOptions
}

// ProfileResource is a profile. In a list it has no columns.
type ProfileResource struct {
	Name string `json:"table_fqn"`
	rules.Profile
}

func profileResource(p rules.Profile) ProfileResource { return ProfileResource{p.Table.String(), p} }

func (a api) addProfiles() {
	serve(a, endpoint{"POST /profiles", rules.MayRead, "start-profile", "Profile tables. The run's output then lists the profiles"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body NewProfile }) (*runAnswer, error) {
			tables, err := in.Body.parse()
			if err != nil {
				return nil, err
			}
			return answerRun(a.Profiles.Start(ctx, caller, studio.ProfileRequest{Tables: tables, ProfileOptions: in.Body.ProfileOptions}))
		})
	serve(a, endpoint{"GET /profiles", rules.MayRead, "list-profiles", "List a table's profiles, newest first"}, a.listProfiles)
	serve(a, endpoint{"GET /profiles/{id}", rules.MayRead, "get-profile", "Get a profile"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[ProfileResource], error) {
			p, err := a.Profiles.Get(ctx, caller, in.ID)
			return &answer[ProfileResource]{profileResource(p)}, err
		})
	serve(a, endpoint{"GET /profiles/{id}/drift", rules.MayRead, "get-drift", "List what has changed since an earlier profile"}, a.drift)
}

func (a api) listProfiles(ctx context.Context, caller rules.Caller, in *struct {
	Table string `query:"table"`
	Paging
}) (*answer[List[ProfileResource]], error) {
	table, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	page, err := a.Profiles.History(ctx, caller, table, in.parse())
	return listOf(page, profileResource), err
}

func (a api) drift(ctx context.Context, caller rules.Caller, in *struct {
	ByID
	From string `query:"from" required:"true" doc:"The earlier profile's id."`
}) (*answer[List[rules.Drift]], error) {
	to, err := a.Profiles.Get(ctx, caller, in.ID)
	if err != nil {
		return nil, err
	}
	drifts, err := a.Profiles.Drift(ctx, caller, in.From, to)
	return &answer[List[rules.Drift]]{List[rules.Drift]{Items: append([]rules.Drift{}, drifts...)}}, err
}
