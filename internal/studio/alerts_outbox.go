package studio

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"dqstudio/internal/alert"
	"dqstudio/rules"
)

// A message that cannot be delivered is tried at lengthening intervals, for a day.
const (
	firstRetry   = 2 * time.Second
	longestRetry = 10 * time.Minute
	giveUpAfter  = 24 * time.Hour
)

// route queues one message about a run for each channel that any of its news goes to.
func (a *Alerts) route(ctx context.Context, found news) error {
	alerting, err := a.state.Alerting(ctx)
	if err != nil {
		return err
	}
	var queued []rules.Delivery
	for _, channel := range alerting.Channels {
		pages := channel.Kind == rules.PagerDuty
		message := found.message(func(finding rules.Finding) bool {
			// No run would ever resolve a page for an unusual figure.
			return (!pages || finding.Type != rules.AlertAnomaly) && alerting.ChannelsFor(finding, found.run.Suite, found.table)[channel.Name]
		})
		if alert.Concerns(channel, message) && (pages || !found.quiet) {
			queued = append(queued, rules.Delivery{Head: rules.Head{ID: derivedID(message.Key(), channel.Name)}, Channel: channel.Name, Message: message})
		}
	}
	return a.queue(ctx, queued)
}

// message covers the findings that one recipient hears of.
func (n news) message(hears func(rules.Finding) bool) rules.Message {
	heard := func(findings []rules.Finding) (kept []rules.Finding) {
		for _, finding := range findings {
			if hears(finding) {
				kept = append(kept, finding)
			}
		}
		return kept
	}
	return rules.RunMessage(n.run, heard(n.raised), heard(n.resolved), len(heard(n.open)))
}

func (a *Alerts) queue(ctx context.Context, queued []rules.Delivery) error {
	if len(queued) == 0 {
		return nil
	}
	for i := range queued {
		queued[i].Status, queued[i].CreatedAt = rules.DeliveryPending, timeOf(ctx)
	}
	defer a.wake.ring()
	return a.state.AddDeliveries(ctx, queued...)
}

// deliver starts to send what is due, each recipient's in order, and returns when more will be. It
// waits for no answer, so that a receiver that hangs holds up no other's messages.
func (a *Alerts) deliver(ctx context.Context, sending *sync.WaitGroup) (next time.Time, started int, err error) {
	heads, err := a.state.NextDeliveries(ctx)
	if err != nil || len(heads) == 0 {
		return next, started, err
	}
	alerting, err := a.state.Alerting(ctx)
	if err != nil {
		return next, started, err
	}
	for _, delivery := range heads {
		if !delivery.DueAt.After(timeOf(ctx)) {
			// It is put off first, so that no other process sends it unless this one dies.
			delivery.DueAt = timeOf(ctx).Add(2 * alert.Timeout)
			if err := a.state.SaveDelivery(ctx, &delivery); err == nil {
				started++
				sending.Go(func() { a.attempt(ctx, alerting, delivery) })
			} else if !errors.Is(err, rules.ErrConflict) {
				return next, started, err
			}
		}
		next = earliest(next, delivery.DueAt)
	}
	return next, started, nil
}

// attempt sends a message, and stores what came of that.
func (a *Alerts) attempt(ctx context.Context, alerting rules.Alerting, delivery rules.Delivery) {
	defer a.wake.ring()
	err := a.send(ctx, alerting, delivery)
	refusal, refused := errors.AsType[*alert.Refusal](err)
	at := timeOf(ctx)
	delivery.Attempts++
	delivery.DueAt, delivery.Error = at.Add(min(firstRetry<<min(delivery.Attempts-1, 16), longestRetry)), ""
	switch {
	case err == nil:
		delivery.Status, delivery.DueAt = rules.DeliverySent, at
	case ctx.Err() != nil:
		delivery.Attempts, delivery.DueAt = delivery.Attempts-1, at // the studio is stopping
	case refused && refusal.Final, at.Sub(delivery.CreatedAt) > giveUpAfter:
		delivery.Status, delivery.Error = rules.DeliveryFailed, err.Error()
	case refused && refusal.RetryAfter > 0:
		delivery.DueAt, delivery.Error = at.Add(min(refusal.RetryAfter, time.Hour)), err.Error()
	default:
		delivery.Error = err.Error()
	}
	if delivery.Error != "" {
		slog.WarnContext(ctx, "an alert was not delivered", "to", delivery.Recipient(), "attempts", delivery.Attempts, "error", delivery.Error)
	}
	if err := a.state.SaveDelivery(context.WithoutCancel(ctx), &delivery); err != nil {
		slog.WarnContext(ctx, "an attempt to send an alert could not be stored, and will be repeated", "to", delivery.Recipient(), "error", err)
	}
}

func (a *Alerts) send(ctx context.Context, alerting rules.Alerting, delivery rules.Delivery) error {
	channel, found := rules.Channel{Kind: rules.Email, Target: delivery.Address}, true
	if delivery.Channel != "" {
		channel, found = alerting.Channel(delivery.Channel)
	}
	if !found {
		return &alert.Refusal{Reason: "the channel has been deleted", Final: true}
	}
	err := a.sender.Send(ctx, channel, delivery.ID, delivery.Message)
	a.meter.Delivery(channel.Kind, err)
	return err
}

// Test sends a channel a message at once, and says what went wrong.
func (a *Alerts) Test(ctx context.Context, caller rules.Caller, name string) (rules.Delivery, error) {
	test := rules.Delivery{Head: rules.Head{ID: rules.NewID()}, Channel: name, Status: rules.DeliverySent, Attempts: 1, CreatedAt: timeOf(ctx)}
	test.Message = rules.Message{
		Subject: "A test from DQ Studio", Lines: []string{caller.Email + " sent this to check the channel " + name + "."},
		Path: "/admin/alerts", Action: "Open the alert settings", At: test.CreatedAt,
	}
	alerting, err := a.Get(ctx, caller)
	if err != nil {
		return test, err
	}
	if _, found := alerting.Channel(name); !found {
		return test, errNoChannel(name)
	}
	if err := a.send(ctx, alerting, test); err != nil {
		return test, rules.Errorf(rules.ErrInvalid, "The test was not delivered: %v.", err)
	}
	return test, a.state.AddDeliveries(ctx, test)
}

// Deliveries lists the messages, newest first, or only those that have failed so far.
func (a *Alerts) Deliveries(ctx context.Context, caller rules.Caller, troubled bool, paging rules.Paging) (rules.Page[rules.Delivery], error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Page[rules.Delivery]{}, err
	}
	return a.state.Deliveries(ctx, troubled, paging)
}

// Resend tries a message that has not been delivered again, now.
func (a *Alerts) Resend(ctx context.Context, caller rules.Caller, id string) (rules.Delivery, error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.Delivery{}, err
	}
	delivery, err := a.state.Delivery(ctx, id)
	if err != nil {
		return delivery, err
	} else if delivery.Status == rules.DeliverySent {
		return delivery, rules.Errorf(rules.ErrConflict, "This has been delivered.")
	}
	delivery.Status, delivery.DueAt = rules.DeliveryPending, time.Time{}
	defer a.wake.ring()
	return delivery, a.state.SaveDelivery(ctx, &delivery)
}
