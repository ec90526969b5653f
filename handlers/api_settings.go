package handlers

import (
	"context"

	"dqstudio/rules"
)

// RunSettings changes those of the settings of runs that it gives.
type RunSettings struct {
	RetentionDays  *int                  `json:"retention_days,omitempty"`
	QuarantineDays *int                  `json:"quarantine_retention_days,omitempty"`
	QuarantineRows *int64                `json:"quarantine_rows,omitempty"`
	Metrics        *[]rules.CustomMetric `json:"custom_metrics,omitempty"`
}

// WatchSettings changes those of a table's that it gives.
type WatchSettings struct {
	WarnOnly  *bool   `json:"warn_only,omitempty"`
	NewRowsBy *string `json:"new_rows_column,omitempty"`
}

func setIfGiven[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func (a api) addRunSettings() {
	serve(a, endpoint{"GET /settings/runs", rules.MayAdminister, "get-run-settings", "Get retention, the cap on quarantine and the custom metrics"},
		func(ctx context.Context, _ rules.Caller, _ *struct{}) (*answer[rules.Monitoring], error) {
			settings, err := a.Monitoring.Get(ctx)
			return &answer[rules.Monitoring]{settings}, err
		})
	serve(a, endpoint{"PUT /settings/runs", rules.MayAdminister, "set-run-settings", "Change the settings of runs that are given"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body RunSettings }) (*answer[rules.Monitoring], error) {
			settings, err := a.Monitoring.Get(ctx)
			if err != nil {
				return nil, err
			}
			setIfGiven(&settings.RetentionDays, in.Body.RetentionDays)
			setIfGiven(&settings.QuarantineDays, in.Body.QuarantineDays)
			setIfGiven(&settings.QuarantineRows, in.Body.QuarantineRows)
			setIfGiven(&settings.Metrics, in.Body.Metrics)
			return &answer[rules.Monitoring]{settings}, a.Monitoring.Update(ctx, caller, settings)
		})
	serve(a, endpoint{"GET /tables/{table}/watch", rules.MaySeeRuns, "get-watch", "Get a table's warn mode and its column of new rows"},
		func(ctx context.Context, caller rules.Caller, in *ByTable) (*answer[rules.Watch], error) {
			name, err := in.parse()
			if err != nil {
				return nil, err
			}
			watch, err := a.Tables.Watch(ctx, caller, name)
			return &answer[rules.Watch]{watch}, err
		})
	serve(a, endpoint{"PUT /tables/{table}/watch", rules.MayApprove, "set-watch", "Set a table's warn mode and its column of new rows"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByTable
			Body WatchSettings
		}) (*answer[rules.Watch], error) {
			name, err := in.parse()
			if err != nil {
				return nil, err
			}
			watch, err := a.Tables.Watch(ctx, caller, name)
			if err != nil {
				return nil, err
			}
			setIfGiven(&watch.WarnOnly, in.Body.WarnOnly)
			setIfGiven(&watch.NewRowsBy, in.Body.NewRowsBy)
			return &answer[rules.Watch]{watch}, a.Tables.SetWatch(ctx, caller, name, watch)
		})
}
