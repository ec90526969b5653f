package handlers

import (
	"context"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// InsightsResource is how tables stand. Scores run from 0 to 100, and lists start with the worst.
type InsightsResource struct {
	Score      *float64         `json:"score"`
	Trend      []rules.DayScore `json:"trend"`
	Tables     []TableInsight   `json:"tables"`
	Domains    []GroupInsight   `json:"domains"`
	Dimensions []GroupInsight   `json:"dimensions"`
	Rules      []RuleInsight    `json:"rules" doc:"Those that failed or were not evaluated."`
	Changes    []RuleInsight    `json:"changes" doc:"Those that differ from the run before."`
}

// TableInsight is how one table stands.
type TableInsight struct {
	Table      string            `json:"table_fqn"`
	Owner      string            `json:"owner"`
	Domain     string            `json:"domain"`
	Score      *float64          `json:"score"`
	Passed     bool              `json:"passed"`
	RunID      string            `json:"run_id"`
	Trend      []rules.DayScore  `json:"trend"`
	Departures []rules.Departure `json:"departures"`
}

// GroupInsight is a domain's or a dimension's score.
type GroupInsight struct {
	Name  string  `json:"name"`
	Score float64 `json:"score"`
}

// RuleInsight is a rule's last verdict, and the one before.
type RuleInsight struct {
	RanRule
	Table        string            `json:"table_fqn"`
	Status       rules.CheckStatus `json:"status"`
	FailedRows   int64             `json:"failed_rows"`
	CheckedRows  int64             `json:"checked_rows"`
	Before       rules.CheckStatus `json:"previous_status,omitempty"`
	FailedBefore int64             `json:"previous_failed_rows"`
}

func insightsResource(insights rules.Insights) InsightsResource {
	group := func(g rules.NamedScore) GroupInsight { return GroupInsight{g.Name, g.Score.Percent()} }
	rule := func(r *rules.RuleStanding) RuleInsight {
		return RuleInsight{RanRule{r.DocumentID, r.Version, r.Title}, r.Suite.Table.String(), r.Status, r.FailedRows, r.CheckedRows, r.Before, r.FailedBefore}
	}
	return InsightsResource{
		Score: scoreOf(insights.Score), Trend: append([]rules.DayScore{}, insights.Trend...),
		Domains: lists.Map(insights.Domains, group), Dimensions: lists.Map(insights.Dimensions, group),
		Rules: lists.Map(insights.Rules, rule), Changes: lists.Map(insights.Changes, rule),
		Tables: lists.Map(insights.Tables, func(t *rules.TableScore) TableInsight {
			return TableInsight{t.Table.String(), t.Owner, t.Domain, scoreOf(t.Score), t.Passed, t.RunID, t.Trend, append([]rules.Departure{}, t.Departures...)}
		}),
	}
}

// CoverageResource is a page of tables, with the counts of all of them.
type CoverageResource struct {
	Tables  int `json:"table_count"`
	Covered int `json:"covered_count"`
	List[TableGap]
}

// TableGap is a table, and its columns that no live rule reads.
type TableGap struct {
	Table string   `json:"table_fqn"`
	Rules int      `json:"live_rules"`
	Bare  []string `json:"columns_without_rule,omitempty"`
}

// ByTable names a table.
type ByTable struct {
	Table string `path:"table"`
}

func (b ByTable) parse() (rules.TableName, error) {
	return requiredTable("table", b.Table)
}

func (a api) addInsights() {
	serve(a, endpoint{"GET /insights", rules.MaySeeRuns, "get-insights", "Get scores, trends, the worst rules and what has changed"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			Table  string `query:"table"`
			Domain string `query:"domain"`
			Owner  string `query:"owner"`
			Days   int    `query:"days" minimum:"1" maximum:"90" default:"30"`
		}) (*answer[InsightsResource], error) {
			table, err := optionalTable("table", in.Table)
			if err != nil {
				return nil, err
			}
			insights, err := a.Insights.Get(ctx, caller, studio.InsightFilter{Table: table, Domain: in.Domain, Owner: in.Owner, Days: in.Days})
			return &answer[InsightsResource]{insightsResource(insights)}, err
		})
	serve(a, endpoint{"GET /coverage", rules.MayView, "get-coverage", "List the tables, or the columns, that have no live rule"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			Of string `query:"of" enum:"tables,columns" default:"tables"`
			Paging
		}) (*answer[CoverageResource], error) {
			coverage, err := a.Insights.Coverage(ctx, caller, in.Of == "columns", in.parse())
			gaps := listOf(coverage.Page, func(t rules.TableCoverage) TableGap { return TableGap{t.Table.String(), t.Rules, t.Bare} })
			return &answer[CoverageResource]{CoverageResource{coverage.Tables, coverage.Covered, gaps.Body}}, err
		})
	serve(a, endpoint{"GET /metrics", rules.MaySeeRuns, "list-metrics", "List DQX's metric rows for a page of runs"},
		func(ctx context.Context, caller rules.Caller, in *runsRequest) (*answer[List[rules.MetricRow]], error) {
			runs, err := a.findRuns(ctx, caller, in)
			if err != nil {
				return nil, err
			}
			rows, err := a.Insights.Metrics(ctx, caller, runs.Items)
			return plainList(rules.Page[rules.MetricRow]{Items: rows, Next: runs.Next}), err
		})
	a.addRunSettings()
}
