package pipeline

import "dqstudio/rules"

// Tally is what a target's expectations would do to the rows that its table has now.
type Tally struct {
	Target     string         `json:"target"`
	Table      string         `json:"table_fqn"`
	Enabled    bool           `json:"enabled" doc:"If false, the counts are what would happen once they are switched on."`
	Quarantine QuarantineMode `json:"quarantine_mode,omitempty"`
	Rows       int64          `json:"rows"`
	Fate
	Expectations []Count `json:"expectations"`
}

// Fate is what becomes of a table's rows.
type Fate struct {
	Kept        int64 `json:"kept"`
	Dropped     int64 `json:"dropped"`
	Quarantined int64 `json:"quarantined" doc:"Flagged, or also written to the quarantine table."`
	// Stops is set where a row breaks an expect_or_fail, so that nothing is written.
	Stops bool `json:"fails_update"`
}

// Count is what one expectation would do by itself.
type Count struct {
	Name     string `json:"name"`
	Action   Action `json:"action"`
	Breaking int64  `json:"breaking_rows"`
	Fate
	Reason string `json:"not_evaluated,omitempty" doc:"Why it could not be tried. The totals leave it out."`
}

func fateOf(rows, breaking, dropped int64, stops bool, mode QuarantineMode) Fate {
	if mode == QuarantineFlag {
		dropped = 0
	} else if stops {
		return Fate{Stops: true}
	}
	if mode == NoQuarantine {
		breaking = 0
	}
	return Fate{Kept: rows - dropped, Dropped: dropped, Quarantined: breaking}
}

// CountingRule is Rule, but an error only if it drops rows, so that a result's error rows are the dropped ones.
func (e Expectation) CountingRule() rules.Rule {
	if e.Action == Stop {
		e.Action = Keep
	}
	return e.Rule()
}

// TallyOf reads the result of a target's enabled expectations' counting rules.
func (p Pipeline) TallyOf(target *Node, result rules.Result) Tally {
	enabled, mode := target.Quality()
	tally := Tally{Target: target.Name, Table: p.TableOf(target).String(), Enabled: enabled, Quarantine: mode, Rows: result.InputRows}
	expectations := p.Enabled(target)
	for _, check := range result.Checks {
		e := expectations[check.Rule]
		count, dropped := Count{Name: e.Name, Action: e.Action, Breaking: check.FailedRows}, int64(0)
		if e.Action == Drop {
			dropped = count.Breaking
		}
		if check.Status == rules.NotEvaluated {
			count.Reason = check.Reason
		} else {
			count.Fate = fateOf(tally.Rows, count.Breaking, dropped, e.Action == Stop && count.Breaking > 0, mode)
		}
		tally.Expectations, tally.Stops = append(tally.Expectations, count), tally.Stops || count.Stops
	}
	tally.Fate = fateOf(tally.Rows, result.InputRows-result.ValidRows, result.ErrorRows, tally.Stops, mode)
	return tally
}
