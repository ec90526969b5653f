package timing

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func clockOf(t rapid.TB, cron, zone string) Clock {
	clock, err := Parse(rules.Timing{Cron: cron, Zone: zone})
	if err != nil {
		t.Fatalf("%s: %v", cron, err)
	}
	return clock
}

func TestNextTimes(t *testing.T) {
	for name, tt := range map[string]struct{ cron, zone, from, want string }{
		"a skipped time comes as the clocks jump":  {"30 2 * * *", "Europe/Paris", "2027-03-27T00:00:00Z", "03-27 01:30, 03-28 01:00, 03-29 00:30"},
		"a repeated time comes once":               {"30 2 * * *", "Europe/Paris", "2027-10-30T00:00:00Z", "10-30 00:30, 10-31 00:30, 11-01 01:30"},
		"nor again from inside the repeat":         {"30 2 * * *", "Europe/Paris", "2027-10-31T01:10:00Z", "11-01 01:30, 11-02 01:30, 11-03 01:30"},
		"every hour is every hour in autumn":       {"15 * * * *", "America/New_York", "2027-11-07T05:00:00Z", "11-07 05:15, 11-07 06:15, 11-07 07:15"},
		"and in spring":                            {"0 * * * *", "America/New_York", "2027-03-14T05:30:00Z", "03-14 06:00, 03-14 07:00, 03-14 08:00"},
		"a midnight that does not exist":           {"0 0 * * *", "America/Santiago", "2027-09-04T00:00:00Z", "09-04 04:00, 09-05 04:00, 09-06 03:00"},
		"a change of half an hour":                 {"15 2 * * *", "Australia/Lord_Howe", "2027-10-01T00:00:00Z", "10-01 15:45, 10-02 15:30, 10-03 15:15"},
		"0 and 7 are Sunday":                       {"0 6 * * 7", "UTC", "2027-01-01T00:00:00Z", "01-03 06:00, 01-10 06:00, 01-17 06:00"},
		"a day of the month or a day of the week":  {"0 6 5 * MON", "UTC", "2027-01-01T00:00:00Z", "01-04 06:00, 01-05 06:00, 01-11 06:00"},
		"the last day":                             {"0 6 L * *", "UTC", "2027-01-01T00:00:00Z", "01-31 06:00, 02-28 06:00, 03-31 06:00"},
		"a zone whose offset is not in full hours": {"0 * * * *", "Asia/Kolkata", "2027-01-01T00:00:00Z", "01-01 00:30, 01-01 01:30, 01-01 02:30"},
	} {
		clock := clockOf(t, tt.cron, tt.zone)
		from, _ := time.Parse(time.RFC3339, tt.from)
		got := lists.Map(clock.Upcoming(clock.Next(from, from), 3), func(at time.Time) string { return at.UTC().Format("01-02 15:04") })
		if strings.Join(got, ", ") != tt.want {
			t.Errorf("%s: got %v, want %s", name, got, tt.want)
		}
	}
}

func TestADailyTimeComesOnceOnEachDayOfAYear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{"Europe/London", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo", "Africa/Casablanca"}).Draw(t, "zone")
		clock := clockOf(t, fmt.Sprintf("%d %d * * *", rapid.IntRange(0, 59).Draw(t, "minute"), rapid.SampledFrom([]int{0, 1, 2, 3, 23}).Draw(t, "hour")), zone)
		start := time.Date(rapid.IntRange(2024, 2045).Draw(t, "year"), 1, 1, 0, 0, 0, 0, clock.zone).Add(-time.Second)
		for i, at := range clock.Upcoming(clock.Next(start, start), 365) {
			if at.YearDay() != i+1 {
				t.Fatalf("time %d is %v", i+1, at)
			}
		}
	})
}

func TestAnIntervalKeepsInStepAndMakesNothingUp(t *testing.T) {
	clock, _ := Parse(rules.Timing{Every: 15 * time.Minute})
	due := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	if next := clock.Next(due, due.Add(61*time.Minute)); next != due.Add(75*time.Minute) {
		t.Errorf("got %v", next)
	}
	daily, _ := Parse(rules.Timing{Every: day, Zone: "Europe/Paris"})
	if next := daily.Next(due, due.AddDate(0, 6, 0)); !next.Equal(due.AddDate(0, 6, 0).Add(23 * time.Hour)) {
		t.Errorf("in summer, a daily time came at %v", next)
	}
}

func TestWords(t *testing.T) {
	for cron, want := range map[string]string{
		"0 6 * * *": "Every day at 06:00", "@hourly": "Every hour", "*/15 * * * *": "Every 15 minutes", "* * * * *": "Every minute",
		"30 6,18 * * 1-5": "At 06:30 and 18:30, on Monday to Friday", "0 9 * * 0,6": "At 09:00, on Saturday and Sunday", "0 */2 * * *": "Every 2 hours",
		"20 * * * *": "At 20 minutes past the hour", "*/30 9-17 * * *": "Every 30 minutes, in the hours 09 to 17",
		"0 0 L * *": "At 00:00, on the last day of the month", "0 0 1 1,7 *": "At 00:00, on day 1 of the month, in January and July",
		"0 8 1 * FRI#2": "At 08:00, on day 1 of the month and also on the second Friday of the month",
		"*/25 * * * *":  "At 0, 25 and 50 minutes past the hour",
	} {
		if got := clockOf(t, cron, "").String(); got != want+" (UTC)" {
			t.Errorf("%s: got %q, want %q", cron, got, want)
		}
	}
}

func TestBadTimingsNameTheirField(t *testing.T) {
	for field, timings := range map[string][]rules.Timing{
		"cron":     {{}, {Cron: "0 6 * *"}, {Cron: "61 * * * *"}, {Cron: "0 0 30 2 *"}, {Cron: "TZ=UTC 0 6 * *"}, {Cron: "@every 1s"}, {Cron: "* * * * *", Every: time.Hour}},
		"every":    {{Every: time.Millisecond}, {Every: -time.Hour}},
		"timezone": {{Cron: "@daily", Zone: "Mars/Olympus"}, {Cron: "@daily", Zone: "Local"}},
	} {
		for _, timing := range timings {
			if _, err := Parse(timing); len(rules.ProblemsOf(err).At(field)) != 1 {
				t.Errorf("%+v: got %v", timing, err)
			}
		}
	}
}

func TestAnyExpressionIsRefusedOrSurvivesTheForm(t *testing.T) {
	field := rapid.OneOf(rapid.SampledFrom([]string{"*", "*", "0", "1", "6", "1-5", "1,3"}), rapid.StringMatching(`(\*|\?|L|LW|[0-9]{1,2}W?|MON|FRI#[1-5L]|DEC)([-,/][0-9]{1,2})?`))
	from := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		clock, err := Parse(rules.Timing{Cron: strings.Join(rapid.SliceOfN(field, 5, 5).Draw(t, "fields"), " "), Zone: "Europe/Paris"})
		if err != nil {
			return
		}
		timing, err := FormOf(clock.Timing).Timing()
		if err != nil {
			t.Fatal(err)
		}
		again := clockOf(t, timing.Cron, timing.Zone)
		if want := clock.Upcoming(clock.Next(from, from), 8); again.String() != clock.String() || !slices.EqualFunc(again.Upcoming(again.Next(from, from), 8), want, time.Time.Equal) {
			t.Fatalf("%q (%s) became %q (%s)", clock.Cron, clock, again.Cron, again)
		}
	})
}

func TestJenkinsHIsNamed(t *testing.T) {
	for cron, isHashed := range map[string]bool{"H 6 * * *": true, "h/15 * * * *": true, "0 H(0-7) * * *": true, "0 6 * * THU": false} {
		if _, err := Parse(rules.Timing{Cron: cron}); (err != nil) != isHashed || isHashed && !strings.Contains(err.Error(), "Write a number in its place") {
			t.Errorf("%s gives %v", cron, err)
		}
	}
}
