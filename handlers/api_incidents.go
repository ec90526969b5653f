package handlers

import (
	"cmp"
	"context"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/timing"
)

// IncidentResource is an incident.
type IncidentResource struct {
	ID     string               `json:"id"`
	Status rules.IncidentStatus `json:"status" enum:"open,acknowledged,snoozed,false_alarm,resolved"`
	Table  string               `json:"table_fqn"`
	rules.Finding
	DocumentID   string                `json:"document_id,omitempty" doc:"The rule or the contract."`
	Runs         int                   `json:"runs" doc:"How many runs have found it."`
	RunID        string                `json:"run_id" doc:"The last of them."`
	OpenedAt     time.Time             `json:"opened_at"`
	SeenAt       time.Time             `json:"last_seen_at"`
	SnoozedUntil time.Time             `json:"snoozed_until,omitzero"`
	ClosedAt     time.Time             `json:"closed_at,omitzero"`
	Events       []rules.IncidentEvent `json:"events"`
}

func incidentResource(i rules.Incident) IncidentResource {
	return IncidentResource{i.ID, i.Status, i.Suite.Table.String(), i.Finding, i.Clause.DocumentID, i.Runs, i.FailedRunID, i.OpenedAt, i.SeenAt, i.SnoozedUntil, i.ClosedAt, i.Events}
}

// IncidentQuery narrows the list of incidents.
type IncidentQuery struct {
	Status   rules.IncidentStatus `query:"status" enum:"open,acknowledged,snoozed,false_alarm,resolved,all" doc:"Without it: open, acknowledged and snoozed."`
	Severity rules.Criticality    `query:"severity" enum:"error,warn"`
	Table    string               `query:"table"`
	Document string               `query:"document" doc:"A rule's or a contract's id."`
	Owner    string               `query:"owner"`
	Mine     bool                 `query:"mine" doc:"Those of the caller and their groups."`
}

func (q IncidentQuery) parse(caller rules.Caller, paging rules.Paging) (filter rules.IncidentFilter, err error) {
	filter = rules.IncidentFilter{Status: q.Status, Severity: q.Severity, DocumentID: q.Document, Paging: paging}
	if q.Mine {
		filter.Owners = caller.Names()
	} else if q.Owner != "" {
		filter.Owners = []string{q.Owner}
	}
	filter.Table, err = optionalTable("table", q.Table)
	return filter, err
}

// HandlingBody goes with an action on an incident.
type HandlingBody struct {
	_     struct{} `additionalProperties:"true"`
	For   string   `json:"for,omitempty" doc:"How long to snooze, such as 4h or 7d. A day unless it is given."`
	Owner string   `json:"owner,omitempty" doc:"Whom to assign it to: an address or a group."`
	Note  string   `json:"note,omitempty"`
}

func (s *Server) takeOnIncident(ctx context.Context, caller rules.Caller, id string, action studio.IncidentAction, body HandlingBody) (rules.Incident, error) {
	length, err := timing.ParseLength("for", cmp.Or(body.For, "1d"))
	if err != nil {
		return rules.Incident{}, err
	}
	return s.Incidents.Handle(ctx, caller, id, studio.Handling{Action: action, Length: length, Owner: body.Owner, Note: body.Note})
}

func (a api) addIncidents() {
	serve(a, endpoint{"GET /incidents", rules.MaySeeRuns, "list-incidents", "List incidents, newest first"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			IncidentQuery
			Paging
		}) (*answer[List[IncidentResource]], error) {
			filter, err := in.IncidentQuery.parse(caller, in.Paging.parse())
			if err != nil {
				return nil, err
			}
			page, err := a.Incidents.List(ctx, caller, filter)
			return listOf(page, incidentResource), err
		})
	serve(a, endpoint{"GET /incidents/{id}", rules.MaySeeRuns, "get-incident", "Get an incident"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[IncidentResource], error) {
			incident, err := a.Incidents.Get(ctx, caller, in.ID)
			return &answer[IncidentResource]{incidentResource(incident)}, err
		})
	for action, summary := range map[studio.IncidentAction]string{
		studio.Acknowledge: "Take an incident up, which stops its reminders", studio.Snooze: "Silence an incident for a time",
		studio.CallFalseAlarm: "Silence an incident until its rule passes or changes", studio.Reopen: "Make an incident open again",
		studio.Assign: "Give an incident to someone", studio.Remark: "Add a note to an incident",
	} {
		serve(a, endpoint{"POST /incidents/{id}/" + string(action), rules.MaySeeRuns, string(action) + "-incident", summary},
			func(ctx context.Context, caller rules.Caller, in *struct {
				ByID
				Body *HandlingBody
			}) (*answer[IncidentResource], error) {
				incident, err := a.takeOnIncident(ctx, caller, in.ID, action, *cmp.Or(in.Body, &HandlingBody{}))
				return &answer[IncidentResource]{incidentResource(incident)}, err
			})
	}
	serve(a, endpoint{"POST /incidents/{id}/retry", rules.MayRead, "retry-incident", "Try an incident's rule again, as a dry run"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*runAnswer, error) {
			return answerRun(a.Incidents.Retry(ctx, caller, in.ID))
		})
	a.addInbox()
}
