package store

import (
	"context"

	"dqstudio/rules"
)

// Alerting returns the channels and routes.
func (s *State) Alerting(ctx context.Context) (rules.Alerting, error) {
	return alerting.orDefault(ctx, s.db, rules.Alerting{Channels: []rules.Channel{}, Routes: []rules.Route{}})
}

// SaveAlerting stores them.
func (s *State) SaveAlerting(ctx context.Context, changed rules.Alerting) error {
	return alerting.save(ctx, s.db, changed)
}

var deliveries = revised("dq_alert_deliveries", func(d *rules.Delivery) *rules.Head { return &d.Head },
	[]string{"status", "recipient", "attempts", "created_at"},
	func(d *rules.Delivery) []any { return []any{d.Status, d.Recipient(), d.Attempts, micros{&d.CreatedAt}} })

// AddDeliveries puts messages in the outbox, unless they are there already.
func (s *State) AddDeliveries(ctx context.Context, added ...rules.Delivery) error {
	return deliveries.add(ctx, s.db, added)
}

// SaveDelivery stores a changed delivery, and gives it its new revision.
func (s *State) SaveDelivery(ctx context.Context, changed *rules.Delivery) error {
	err := deliveries.save(ctx, s.db, *changed)
	changed.Revision++
	return err
}

// Delivery returns one delivery.
func (s *State) Delivery(ctx context.Context, id string) (rules.Delivery, error) {
	return deliveries.get(ctx, s.db, "alert", id)
}

// NextDeliveries returns the oldest pending message of each recipient, so that each gets its own in order.
func (s *State) NextDeliveries(ctx context.Context) ([]rules.Delivery, error) {
	return deliveries.read(ctx, s.db, `d WHERE status = ? AND EXISTS (
		SELECT 1 FROM (SELECT recipient, min(created_at) AS oldest FROM dq_alert_deliveries WHERE status = ? GROUP BY recipient) heads
		WHERE heads.recipient = d.recipient AND heads.oldest = d.created_at)`, rules.DeliveryPending, rules.DeliveryPending)
}

// Deliveries lists messages, newest first: all of them, or those that have failed so far.
func (s *State) Deliveries(ctx context.Context, troubled bool, paging rules.Paging) (rules.Page[rules.Delivery], error) {
	var w where
	if troubled {
		// Spelled out, so that Postgres knows how few they are.
		w.and("status IN ('failed', 'pending') AND attempts > 0")
	}
	return deliveries.newestFirst(ctx, s.db, "d", w, "created_at", paging, func(d rules.Delivery) position { return positionAt(d.CreatedAt, d.ID) })
}
