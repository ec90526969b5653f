package handlers

import (
	"context"
	"net/http"
	"time"

	"dqstudio/rules"
)

// DeliveryResource is a message to one recipient.
type DeliveryResource struct {
	ID        string               `json:"id"`
	To        string               `json:"to" doc:"A channel's name, or a person's address."`
	Subject   string               `json:"subject"`
	RunID     string               `json:"run_id,omitempty"`
	Status    rules.DeliveryStatus `json:"status" enum:"pending,sent,failed"`
	Attempts  int                  `json:"attempts"`
	Error     string               `json:"error,omitempty"`
	CreatedAt time.Time            `json:"created_at"`
}

func deliveryResource(d rules.Delivery) DeliveryResource {
	return DeliveryResource{d.ID, d.Recipient(), d.Message.Subject, d.Message.RunID, d.Status, d.Attempts, d.Error, d.CreatedAt}
}

// ByName names a channel.
type ByName struct {
	Name string `path:"name"`
}

func (a api) addAlerts() {
	serve(a, endpoint{"GET /alerts/channels", rules.MayAdminister, "list-channels", "List the channels"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*answer[List[rules.Channel]], error) {
			alerting, err := a.Alerts.Get(ctx, caller)
			return plainList(rules.Page[rules.Channel]{Items: alerting.Channels}), err
		})
	serve(a, endpoint{"POST /alerts/channels", rules.MayAdminister, "save-channel", "Add a channel, or replace the one of that name"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body rules.Channel }) (*answer[rules.Channel], error) {
			channel, err := a.Alerts.SaveChannel(ctx, caller, in.Body)
			return &answer[rules.Channel]{channel}, err
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /alerts/channels/{name}", rules.MayAdminister, "delete-channel", "Delete a channel and its routes"},
		func(ctx context.Context, caller rules.Caller, in *ByName) (*struct{}, error) {
			return &struct{}{}, a.Alerts.DeleteChannel(ctx, caller, in.Name)
		})
	serve(a, endpoint{"POST /alerts/channels/{name}/test", rules.MayAdminister, "test-channel", "Send a channel a test"},
		func(ctx context.Context, caller rules.Caller, in *ByName) (*answer[DeliveryResource], error) {
			delivery, err := a.Alerts.Test(ctx, caller, in.Name)
			return &answer[DeliveryResource]{deliveryResource(delivery)}, err
		})
	serve(a, endpoint{"GET /alerts/routes", rules.MayAdminister, "list-routes", "List the routes"},
		func(ctx context.Context, caller rules.Caller, _ *struct{}) (*answer[List[rules.Route]], error) {
			alerting, err := a.Alerts.Get(ctx, caller)
			return plainList(rules.Page[rules.Route]{Items: alerting.Routes}), err
		})
	serveAs(a, http.StatusCreated, endpoint{"POST /alerts/routes", rules.MayAdminister, "add-route", "Route alerts to a channel"},
		func(ctx context.Context, caller rules.Caller, in *struct{ Body rules.Route }) (*answer[rules.Route], error) {
			route, err := a.Alerts.AddRoute(ctx, caller, in.Body)
			return &answer[rules.Route]{route}, err
		})
	serveAs(a, http.StatusNoContent, endpoint{"DELETE /alerts/routes/{id}", rules.MayAdminister, "delete-route", "Delete a route"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*struct{}, error) {
			return &struct{}{}, a.Alerts.DeleteRoute(ctx, caller, in.ID)
		})
	serve(a, endpoint{"GET /alerts/deliveries", rules.MayAdminister, "list-deliveries", "List the messages, newest first"},
		func(ctx context.Context, caller rules.Caller, in *struct {
			Troubled bool `query:"troubled" doc:"Only those that have been tried and not delivered."`
			Paging
		}) (*answer[List[DeliveryResource]], error) {
			page, err := a.Alerts.Deliveries(ctx, caller, in.Troubled, in.parse())
			return listOf(page, deliveryResource), err
		})
	serve(a, endpoint{"POST /alerts/deliveries/{id}/resend", rules.MayAdminister, "resend-delivery", "Try a message again now"},
		func(ctx context.Context, caller rules.Caller, in *ByID) (*answer[DeliveryResource], error) {
			delivery, err := a.Alerts.Resend(ctx, caller, in.ID)
			return &answer[DeliveryResource]{deliveryResource(delivery)}, err
		})
}
