package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/internal/studio"
	"dqstudio/rules/form"
	"dqstudio/views"
)

// editCandidates opens suggested rules in the editor, unsaved.
func (s *Server) editCandidates(c echo.Context, id string) error {
	chosen, err := s.candidatesToEdit(c, id)
	if err != nil {
		return err
	}
	e, err := s.newEditor(c, chosen[0].Table)
	if err != nil {
		return err
	}
	for _, candidate := range chosen {
		draft := form.Draft{Form: form.Of(candidate.Rule, e.pickers(candidate.Rule.Reference()))}
		if changes := candidate.Changes; changes != nil {
			review, err := s.Reviews.Review(e.ctx, e.caller, changes.ID, studio.Span{To: changes.Version})
			if err != nil {
				return err
			}
			draft.ID, draft.Seen, draft.Original, draft.Table = changes.ID, changes.Version, review.After.Body, review.After.Table
		}
		e.Cards = append(e.Cards, views.Card{Draft: draft})
	}
	return s.renderEditor(c, e)
}
