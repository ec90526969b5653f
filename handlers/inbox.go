package handlers

import (
	"github.com/labstack/echo/v4"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/views"
)

func (s *Server) showInbox(c echo.Context) error {
	ctx, caller := who(c)
	notices, err := s.Inbox.List(ctx, caller, false, paging(c))
	if err != nil {
		return err
	}
	choices, err := s.Inbox.Choices(ctx, caller)
	if err != nil {
		return err
	}
	return s.render(c, views.Inbox(views.InboxPage{Page: notices, Query: c.QueryParams(), Mailed: choices.Mailed, CanMail: s.Alerts.CanMail()}))
}

func (s *Server) showUnread(c echo.Context) error {
	ctx, caller := who(c)
	unread, err := s.Inbox.List(ctx, caller, true, rules.Paging{Limit: 100})
	if err != nil {
		return err
	}
	return s.render(c, views.Unread(len(unread.Items)))
}

func (s *Server) markRead(c echo.Context) error {
	if err := s.Inbox.MarkRead(who(c)); err != nil {
		return err
	}
	return s.done(c, "", "")
}

func (s *Server) chooseMail(c echo.Context) error {
	ctx, caller := who(c)
	if err := s.Inbox.Choose(ctx, caller, lists.Map(values(c, "email"), func(topic string) rules.Topic { return rules.Topic(topic) })); err != nil {
		return err
	}
	return s.done(c, "", "Your choices are saved.")
}
