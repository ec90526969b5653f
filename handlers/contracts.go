package handlers

import (
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/views"
)

func (s *Server) listContracts(c echo.Context) (err error) {
	ctx, caller := who(c)
	filter := studio.ContractFilter{Format: contract.Format(c.QueryParam("format")), DocumentFilter: rules.DocumentFilter{
		Text: c.QueryParam("q"), Status: rules.Status(c.QueryParam("status")), Owner: strings.TrimSpace(c.QueryParam("owner")), Paging: paging(c),
	}}
	page := views.ContractsPage{Query: c.QueryParams(), Folder: s.Contracts.Folder(caller)}
	if page.Page, err = s.Contracts.Summaries(ctx, caller, filter); err != nil {
		return err
	}
	return s.render(c, views.Contracts(page))
}

func (s *Server) showContract(c echo.Context) error {
	review, err := s.reviewPage(c, rules.KindContract)
	if err != nil {
		return err
	} else if review.Document.ID != c.Param("id") { // It was found by the id in its file.
		return c.Redirect(http.StatusSeeOther, views.DocumentURL(review.Document))
	}
	page := views.ContractPage{ReviewPage: review}
	page.Shown = s.Contracts.Read(page.Version())
	if page.ShowsLedger() {
		ctx, caller := who(c)
		if page.Standings, err = s.Contracts.Standings(ctx, caller, review.Document, page.Version()); err != nil {
			return err
		}
		if page.Schedules, err = s.Contracts.SchedulesOf(ctx, review.Document); err != nil {
			return err
		}
	}
	return s.render(c, views.Contract(page))
}

func sendContract(c echo.Context, file studio.ContractFile, err error) error {
	sent, err := contractDownload(file, err)
	return sent.send(c, err)
}

func (s *Server) exportContract(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindContract)
	if err != nil {
		return err
	}
	file, err := s.Contracts.Export(version, contract.Format(c.QueryParam("format")))
	return sendContract(c, file, err)
}

func (s *Server) exportRulesAsContract(c echo.Context) error {
	name, err := tableInPath(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	file, err := s.Contracts.FromRules(ctx, caller, name)
	return sendContract(c, file, err)
}

func (s *Server) tryContract(c echo.Context) error {
	version, err := s.versionInPath(c, rules.KindContract)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	run, err := s.Contracts.Try(ctx, caller, []registry.Registered{s.Contracts.Read(version)})
	if err != nil {
		return err
	}
	return s.renderRun(c, run)
}

func (s *Server) showTrials(c echo.Context) error {
	ctx, caller := who(c)
	trials, err := s.Contracts.Trials(ctx, caller, c.Param("id"))
	return s.renderPart(c, views.Trials(trials), err)
}

// runContract stays on the ledger if the runs are quick, and otherwise goes to where they are followed.
func (s *Server) runContract(c echo.Context) error {
	ctx, caller := who(c)
	runs, err := s.Contracts.Run(ctx, caller, c.Param("id"))
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.Status == rules.RunRunning {
			return s.done(c, views.WithQuery("/runs", "document", run.Suite.DocumentID), "The contract is running.")
		}
	}
	return s.done(c, "", "The contract has been run.")
}

func (s *Server) scheduleContract(c echo.Context) error {
	every, err := time.ParseDuration(c.FormValue("every"))
	if err != nil {
		return rules.InvalidField("every", "Choose how often it runs.")
	}
	ctx, caller := who(c)
	schedule, err := s.Contracts.Schedule(ctx, caller, c.Param("id"), rules.Timing{Every: every})
	if err != nil {
		return err
	}
	return s.done(c, "/schedules/"+schedule.ID, "The contract is scheduled.")
}

func (s *Server) showTableContracts(c echo.Context) error {
	head, err := s.tableHead(c)
	if err != nil {
		return err
	}
	ctx, caller := who(c)
	page, err := s.Contracts.List(ctx, caller, studio.ContractFilter{DocumentFilter: rules.DocumentFilter{Table: head.Summary.Name, Paging: aFew}})
	if err != nil {
		return err
	}
	var shown []views.TableContract
	for _, d := range page.Items {
		version := d.InForceOrCurrent()
		standings, err := s.Contracts.Standings(ctx, caller, d, version)
		if err != nil {
			return err
		}
		shown = append(shown, views.TableContract{Document: d, Contract: s.Contracts.Read(version), Standings: standings})
	}
	return s.render(c, views.TableContracts(head, shown))
}
