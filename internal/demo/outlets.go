package demo

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// exportRules makes two targets, of which production lacks most tables.
func (s *seeder) exportRules() {
	uat, production := s.app.Exports.BlankTarget(), s.app.Exports.BlankTarget()
	uat.Name, uat.Location, uat.AppliesTo, uat.OnApproval = "uat", "uat", table("sales", ""), true
	production.Name, production.Location, production.Variables = "production", "production", map[string]string{"longest_lead_days": "45"}
	production.Renames = []rules.Rename{{From: rules.Scope{Catalog: rules.DefaultCatalog}, To: rules.Scope{Catalog: "prod"}}}
	for _, target := range []rules.ExportTarget{uat, production} {
		s.do(func() error { return errOf(s.app.Exports.SaveTarget(s.ctx, s.approver, target)) })
	}
	s.do(func() error {
		return s.app.Exports.Start(s.ctx, s.approver, []studio.ExportOrder{
			{Target: uat.Name, Table: table("sales", "orders")}, {Target: uat.Name, Table: table("sales", "customers")},
			{Target: uat.Name, Table: table("sales", "order_items")}, {Target: production.Name, Table: table("catalog", "products")},
		})
	})
}

// routeAlerts sends the sales tables' alerts to a webhook within this process, which drops them.
func (s *seeder) routeAlerts() {
	const variable = "DQX_ALERT_DEMO_HOOK"
	s.do(func() error {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		receiver := &http.Server{ReadTimeout: time.Minute, Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
		})}
		go receiver.Serve(listener) //nolint:errcheck // it ends by being closed
		context.AfterFunc(s.ctx, func() { receiver.Close() })

		channel := rules.Channel{Name: "Sales (goes nowhere)", Kind: rules.Webhook, AddressVariable: variable}
		alerting := rules.Alerting{Channels: []rules.Channel{channel}, Routes: []rules.Route{{Channel: channel.Name, Table: "sales.*"}}}
		return s.app.Alerts.Import(s.ctx, "the demo", alerting, map[string]string{variable: "http://" + listener.Addr().String()})
	})
}
