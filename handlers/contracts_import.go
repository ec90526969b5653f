package handlers

import (
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/registry"
	"dqstudio/views"
)

// showContractImport starts empty, or with a draft that the query asks for.
func (s *Server) showContractImport(c echo.Context) error {
	drafted, err := s.draftInQuery(c)
	if err != nil {
		return err
	}
	return s.render(c, views.ContractEditor(views.ContractForm{Text: drafted.Text, Notes: drafted.Problems}))
}

func (s *Server) editContract(c echo.Context) error {
	d, err := s.documentInPath(c, rules.KindContract)
	if err != nil {
		return err
	}
	form := views.ContractForm{Edited: d}
	form.Text, form.Settings = registry.Split(d.Current.Body)
	return s.render(c, views.ContractEditor(form))
}

// withContractForm reads the form, whose file counts for more than its text, and calls use with it.
func withContractForm(c echo.Context, use func(studio.ContractImport) error) error {
	given := studio.ContractImport{
		Filename: c.FormValue("filename"), File: strings.NewReader(strings.ReplaceAll(c.FormValue("text"), "\r\n", "\n")),
		DBT:     dbt.Options{TestTag: strings.TrimSpace(c.FormValue("contract_test_tag")), NoConstraints: c.FormValue("skip_constraints") == "true"},
		Select:  strings.Fields(strings.ReplaceAll(c.FormValue("select"), ",", " ")),
		Locator: registry.Locator{Catalog: strings.TrimSpace(c.FormValue("catalog")), Schema: strings.TrimSpace(c.FormValue("schema"))},
		Settings: registry.Settings{
			Owner: strings.TrimSpace(c.FormValue("owner")), Consumers: commaList(c.FormValue("consumers")),
			FreshnessColumn: strings.TrimSpace(c.FormValue("freshness_column")), WarnOnly: c.FormValue("warn_only") == "true",
		},
		Edited: studio.Target{ID: c.FormValue("id"), Seen: numberValue(c, "version")}, Submission: submission(c), Source: rules.SourceImport,
	}
	for field := range c.Request().Form {
		if name, isTable := strings.CutPrefix(field, views.TableFieldPrefix); isTable && strings.TrimSpace(c.FormValue(field)) != "" {
			table, err := requiredTable(field, c.FormValue(field))
			if err != nil {
				return err
			}
			given.Locator.Chosen = append(given.Locator.Chosen, registry.Mapping{Name: name, Table: table})
		}
	}
	if file, header, err := c.Request().FormFile("file"); err == nil && header.Filename != "" {
		defer file.Close()
		given.Filename, given.File = header.Filename, file
	} else if strings.TrimSpace(c.FormValue("text")) == "" {
		return errNoContractYet
	}
	return use(given)
}

var errNoContractYet = rules.InvalidField("text", "Paste a contract, or choose a file.")

func asRules(c echo.Context) (contract.RuleOptions, bool) {
	return contract.RuleOptions{
		NoSchema: c.FormValue("skip_schema") == "true", StrictSchema: c.FormValue("strict_schema") == "true", Warn: c.FormValue("warn_rules") == "true",
	}, c.FormValue("as") == "rules"
}

func (s *Server) previewContracts(c echo.Context) error {
	ctx, caller := who(c)
	var preview views.ContractPreview
	err := withContractForm(c, func(given studio.ContractImport) (err error) {
		options, wantsRules := asRules(c)
		preview.Chosen, preview.AsRules = given.Locator.Chosen, wantsRules
		if wantsRules {
			preview.Import, err = s.Contracts.PreviewRules(ctx, caller, given, options)
		} else {
			preview.Import, err = s.Contracts.Preview(ctx, caller, given)
		}
		return err
	})
	if _, known := errors.AsType[*rules.Error](err); err != nil && !known {
		return err
	} else if preview.IsEmpty = errors.Is(err, errNoContractYet); err != nil {
		preview.Import = registry.Import{Problems: rules.ProblemsOf(err)}
	}
	return s.render(c, views.ContractPreviewPart(preview))
}

func (s *Server) tryContractImport(c echo.Context) error {
	return withContractForm(c, func(given studio.ContractImport) error {
		ctx, caller := who(c)
		run, err := s.Contracts.TryFile(ctx, caller, given)
		if err != nil {
			return err
		}
		return s.renderRun(c, run)
	})
}

func (s *Server) importContracts(c echo.Context) error {
	return withContractForm(c, func(given studio.ContractImport) error {
		ctx, caller := who(c)
		if options, wantsRules := asRules(c); wantsRules {
			plan, err := s.Contracts.ImportRules(ctx, caller, given, options)
			if err != nil {
				return err
			}
			saved, _, _ := plan.RuleCounts()
			return s.done(c, views.ImportedRulesURL(plan), views.Counted(saved, "rule")+" imported.")
		}
		plan, err := s.Contracts.Import(ctx, caller, given)
		if err == nil {
			err = plan.Err()
		}
		if err != nil {
			return err
		}
		message := views.Counted(plan.Proposals(), "contract") + savedOrSubmitted(c)
		if refused := plan.Count(registry.Refused); refused > 0 {
			message = troubleMark + message + " " + views.Counted(refused, "other") + " could not be."
		}
		if len(plan.Items) == 1 {
			return s.done(c, views.DocumentURL(plan.Items[0].Document), message)
		}
		return s.done(c, "/contracts", message)
	})
}

func (s *Server) importKit(c echo.Context) error {
	data, err := uploadedFile(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	kit, err := s.Contracts.ImportKit(ctx, caller, data)
	if errors.Is(err, rules.ErrInvalid) {
		return rules.InvalidField("file", "%v", err)
	} else if err != nil {
		return err
	}
	return s.render(c, views.KitImported(kit))
}
