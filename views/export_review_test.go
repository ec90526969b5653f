package views

import (
	"testing"

	"dqstudio/rules"
)

func TestExportOutcome(t *testing.T) {
	statuses := []rules.ExportStatus{{State: rules.ExportCurrent}, {State: rules.ExportFailed}, {State: rules.ExportRunning}}
	if got := ExportOutcome(4, statuses); got != "2 exported, 1 failed, 1 under way." {
		t.Errorf("got %s", got)
	}
}
