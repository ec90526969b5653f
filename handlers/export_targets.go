package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/views"
)

func (s *Server) newTarget(c echo.Context) (err error) {
	target := s.Exports.BlankTarget()
	if target.AppliesTo, err = parseAppliesTo(c.QueryParam("table")); err != nil {
		return err
	}
	return s.render(c, views.ExportTarget(target, s.Exports.Folder(), s.Exports.ReachesVolumes()))
}

func (s *Server) editTarget(c echo.Context) error {
	ctx, caller := who(c)
	target, err := s.Exports.Target(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	return s.render(c, views.ExportTarget(target, s.Exports.Folder(), s.Exports.ReachesVolumes()))
}

func (s *Server) saveTarget(c echo.Context) (err error) {
	target := rules.ExportTarget{
		Head: rules.Head{ID: c.FormValue("id"), Revision: int64(numberValue(c, "revision"))},
		Name: c.FormValue("name"), Kind: rules.StorageKind(c.FormValue("kind")), Location: c.FormValue("location"),
		Connection: c.FormValue("connection"), RunConfigName: c.FormValue("run_config_name"), Mode: rules.ExportMode(c.FormValue("mode")),
		OnApproval: c.FormValue("on_approval") == "true", Variables: parseVariables(c.FormValue("variables")),
	}
	if target.AppliesTo, err = parseAppliesTo(c.FormValue("applies_to")); err != nil {
		return err
	}
	for line := range strings.Lines(c.FormValue("renames")) {
		if from, to, _ := strings.Cut(line, ":"); strings.TrimSpace(line) != "" {
			target.Renames = append(target.Renames, parseRename(from, to))
		}
	}
	ctx, caller := who(c)
	if target, err = s.Exports.SaveTarget(ctx, caller, target); err != nil {
		return err
	}
	doubts, err := s.Exports.Doubts(ctx, caller, target)
	if err != nil {
		return err
	}
	return s.done(c, "/exports", strings.Join(append([]string{"The target is saved."}, doubts...), " "))
}

func (s *Server) deleteTarget(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Exports.DeleteTarget(ctx, caller, c.Param("id")); err != nil {
		return err
	}
	return s.done(c, "/exports", "The target is deleted. What was exported to it is still there.")
}

// parseAppliesTo reads nothing, a catalog, a schema or a table.
func parseAppliesTo(text string) (rules.TableName, error) {
	text = strings.TrimSpace(text)
	parts := rules.SplitName(text)
	if text != "" && (len(parts) == 0 || len(parts) > 3 || strings.ContainsAny(text, "*/")) {
		return rules.TableName{}, rules.InvalidField("applies_to", "Write a catalog, catalog.schema or catalog.schema.table, or leave this empty for every table.")
	}
	parts = append(parts, "", "", "")
	return rules.TableName{Catalog: parts[0], Schema: parts[1], Table: parts[2]}, nil
}

// parseRename leaves a side that is no catalog or schema empty, for the studio to refuse.
func parseRename(from, to string) rules.Rename {
	scope := func(text string) rules.Scope {
		if name, err := parseAppliesTo(text); err == nil && name.Table == "" {
			return name.Scope()
		}
		return rules.Scope{}
	}
	return rules.Rename{From: scope(from), To: scope(to)}
}
