package handlers

import (
	"context"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

func (s *Server) showLineage(c echo.Context) error {
	head, missing := s.tableHead(c)
	if missing != nil && !head.Gone {
		return missing
	}
	ctx, caller := who(c)
	lineage, err := s.Lineage.Of(ctx, caller, head.Summary.Name)
	if err != nil {
		return err
	} else if missing != nil && len(lineage.Links) == 0 { // A pipeline's table has a lineage before it is made.
		return missing
	}
	return s.render(c, views.TableLineage(head, lineage))
}

func (s *Server) showDownstream(c echo.Context) error {
	var tables []rules.TableName
	for _, text := range values(c, "table") {
		table, err := requiredTable("table", text)
		tables = append(tables, table)
		if err != nil {
			return err
		}
	}
	ctx, caller := who(c)
	lineage, err := s.Lineage.Of(ctx, caller, tables...)
	return s.renderPart(c, views.Downstream(lineage), err)
}

// LineageResource is what a table is built from and what is built from it, each nearest first.
type LineageResource struct {
	Upstream   []LineageTable `json:"upstream" nullable:"false"`
	Downstream []LineageTable `json:"downstream" nullable:"false"`
	Links      []LineageLink  `json:"links" nullable:"false"`
	Partial    bool           `json:"partial" doc:"Links lead on to tables that the caller may not see."`
}

// LineageTable is a table, and how it stands if it has been run.
type LineageTable struct {
	Table  string   `json:"table_fqn"`
	Passed *bool    `json:"passed,omitempty"`
	Score  *float64 `json:"score,omitempty"`
}

// LineageLink says that one table is built from another, and by which document.
type LineageLink struct {
	From string     `json:"from"`
	To   string     `json:"to"`
	Kind rules.Kind `json:"kind" enum:"pipeline,contract"`
	ID   string     `json:"id,omitempty"`
}

// OfTable names a table in a query.
type OfTable struct {
	Table string `query:"table" required:"true"`
}

func (a api) getLineage(ctx context.Context, caller rules.Caller, in *OfTable) (*answer[LineageResource], error) {
	table, err := requiredTable("table", in.Table)
	if err != nil {
		return nil, err
	}
	lineage, err := a.Lineage.Of(ctx, caller, table)
	standing := func(name rules.TableName) LineageTable {
		item := LineageTable{Table: name.String()}
		if quality, ok := lineage.Quality[name.Key()]; ok {
			item.Passed = new(quality.Passed && !quality.Broke)
			if quality.Score.Known() {
				item.Score = new(quality.Score.Percent())
			}
		}
		return item
	}
	return &answer[LineageResource]{LineageResource{
		lists.Map(lineage.Upstream, standing), lists.Map(lineage.Downstream, standing),
		lists.Map(lineage.Links, func(l rules.Link) LineageLink { return LineageLink{l.From.String(), l.To.String(), l.By.Kind, l.By.ID} }), lineage.Partial,
	}}, err
}
