package observakit

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"dqstudio/rules"
)

func TestAKitGivesItsScheduleChannelsAndRoutes(t *testing.T) {
	const text = `warehouse: {type: postgres}
freshness: {tables: [{table: public.Orders, timestamp_column: updated_at}]}
contracts: {enabled: yes, schedule_minutes: "${EVERY:-15}", contracts_dir: "${DIR}/contracts"}
alerts:
  default_channel: slack
  slack: {webhook_url: "${TEAM_SLACK}", channel: "#data"}
  routing:
    - {match: {alert_type: contract, table_pattern: "public.*", severity: fail}, channel: slack}
    - {channel: webhook, webhook_url: "https://example.com/${PATH_PART}"}
    - {match: {alert_type: finops}, channel: teams}
`
	env := map[string]string{"DIR": "config", "PATH_PART": "x", "WEBHOOK_SECRET": "s"}
	kit, err := ReadKit([]byte(text), func(name string) string { return env[name] })
	want := rules.Alerting{
		Channels: []rules.Channel{
			{Name: "kit 1 slack", Kind: rules.Slack, AddressVariable: "TEAM_SLACK", Target: "#data"},
			{Name: "kit 2 webhook", Kind: rules.Webhook, AddressVariable: "KIT_ALERT_1", SigningVariable: "WEBHOOK_SECRET"},
		},
		Routes: []rules.Route{
			{Channel: "kit 1 slack", Type: rules.AlertContract, Table: "public.*", Severity: rules.CriticalityError}, {Channel: "kit 2 webhook"}, {Channel: "kit 1 slack", Fallback: true},
		},
	}
	if err != nil || !reflect.DeepEqual(kit.Alerting, want) || kit.Secrets["KIT_ALERT_1"] != "https://example.com/x" {
		t.Errorf("the alerts are %+v, %v", kit.Alerting, err)
	}
	if !kit.Enabled || kit.Every != 15*time.Minute || kit.Folder != "config/contracts" || kit.FreshnessColumn("public.orders") != "updated_at" || len(kit.Problems) != 1 || kit.Problems.Err() != nil {
		t.Errorf("the kit is %+v", kit)
	}
}

func TestAKitIsRefusedWhereObservaKitRefusesIt(t *testing.T) {
	for text, want := range map[string]string{
		"alerts: {routing: [{match: {}}]}":      "a route needs a channel",
		"alerts: {default_channel: pigeon}":     "default_channel",
		"freshness: {tables: [{table: a}]}":     "timestamp_column",
		"volume: {tables: [{dag_id: a}]}":       "needs a table",
		"contracts: {schedule_minutes: hourly}": "number of minutes",
		"contracts: {Schedule_Minutes: 5}":      "write schedule_minutes",
		"Alerts: {}":                            "write alerts",
	} {
		if kit, _ := ReadKit([]byte(text), func(string) string { return "" }); kit.Problems.Err() == nil || !strings.Contains(kit.Problems.Err().Error(), want) {
			t.Errorf("%s gives %v", text, kit.Problems)
		}
	}
}
