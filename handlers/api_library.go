package handlers

import (
	"context"
	"net/http"

	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
)

// TemplateEdit is the body that saves a rule of the library. It may be a TemplateResource sent back.
type TemplateEdit struct {
	_        struct{}     `additionalProperties:"true"`
	Title    string       `json:"title"`
	Group    string       `json:"group,omitempty"`
	Rule     Entry        `json:"rule" doc:"Each of its columns is a slot."`
	Slots    []rules.Slot `json:"slots,omitempty" doc:"What each slot matches. One that is left out matches its own name."`
	Revision int64        `json:"revision" required:"false" doc:"For a change, the revision that was seen."`
}

// TemplateResource is a rule of the library.
type TemplateResource struct {
	ID string `json:"id"`
	TemplateEdit
	Version  int              `json:"version"`
	Sentence string           `json:"sentence"`
	Proposed []RuleResource   `json:"proposed,omitempty" doc:"After a change, the uses for which the new version is now in review."`
	HeldBack []rules.Omission `json:"held_back,omitempty" doc:"After a change, the uses that someone has to look at first."`
}

func templateResource(t rules.Template) TemplateResource {
	return TemplateResource{
		ID: t.ID, Version: t.Version(), Sentence: check.Sentence(t.Rule()).String(),
		TemplateEdit: TemplateEdit{Title: t.Title, Group: t.Group, Rule: Entry{t.Rule()}, Slots: t.Slots, Revision: t.Revision},
	}
}

// TemplateApplication is the body that looks for a template's matches.
type TemplateApplication struct {
	Tables string       `json:"tables,omitempty" doc:"A pattern such as sales.*. The default is every table."`
	Slots  []rules.Slot `json:"slots,omitempty" doc:"These replace the template's own of the same name."`
}

type templateAnswer = answer[TemplateResource]

func (a api) addLibrary() {
	serve(a, endpoint{"GET /library", rules.MayAuthor, "list-library", "List the library's rules"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*answer[List[TemplateResource]], error) {
			all, err := a.Library.List(ctx, caller)
			return wholeList(all, templateResource), err
		})
	serve(a, endpoint{"GET /library/{id}", rules.MayAuthor, "get-library-rule", "Get a rule of the library"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*templateAnswer, error) {
			t, err := a.Library.Get(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			return &templateAnswer{templateResource(t)}, nil
		})
	serveAs(a, http.StatusCreated, endpoint{"POST /library", rules.MayAuthor, "create-library-rule", "Add a rule to the library"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body TemplateEdit }) (*templateAnswer, error) {
			return a.storeTemplate(ctx, caller, "", in.Body)
		})
	serve(a, endpoint{"PUT /library/{id}", rules.MayAuthor, "edit-library-rule", "Change a rule of the library, and submit that for its uses"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body TemplateEdit
		}) (*templateAnswer, error) {
			return a.storeTemplate(ctx, caller, in.ID, in.Body)
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /library/{id}", rules.MayAuthor, "delete-library-rule", "Take a rule out of the library"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*struct{}, error) {
			return nil, a.Library.Delete(ctx, caller, in.ID)
		})
	a.addLibraryUses()
}

func (a api) addLibraryUses() {
	serve(a, endpoint{"GET /library/{id}/uses", rules.MayAuthor, "list-library-uses", "List the rules that were made from it"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			OptionalPaging
		}) (*answer[List[RuleResource]], error) {
			uses, err := a.Library.Uses(ctx, caller, in.ID, in.parse())
			return listOf(uses, func(use rules.TemplateUse) RuleResource { return a.ruleResource(use.Document) }), err
		})
	serve(a, endpoint{"POST /library/{id}/apply", rules.MayAuthor, "apply-library-rule", "Find its matches, as candidates"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			ByID
			Body TemplateApplication
		}) (*suggestionsAnswer, error) {
			run, err := a.Library.Apply(ctx, caller, in.ID, studio.Application(in.Body))
			return a.found(ctx, caller, run.ID, err)
		})
	serve(a, endpoint{"POST /library/{id}/update", rules.MayAuthor, "update-library-uses", "Offer its newest version for the uses that lack it, as candidates"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*suggestionsAnswer, error) {
			run, err := a.Library.Update(ctx, caller, in.ID)
			return a.found(ctx, caller, run.ID, err)
		})
}

func (a api) storeTemplate(ctx context.Context, caller rules.Caller, id string, edit TemplateEdit) (*templateAnswer, error) {
	t, proposed, err := a.Library.Save(ctx, caller, studio.TemplateChange{
		ID: id, Revision: edit.Revision, Title: edit.Title, Group: edit.Group, Rule: edit.Rule.Rule, Slots: edit.Slots,
	})
	if err != nil {
		return nil, err
	}
	resource := templateResource(t)
	resource.Proposed, resource.HeldBack = lists.Map(proposed.Submitted, a.ruleResource), proposed.HeldBack
	return &templateAnswer{resource}, nil
}
