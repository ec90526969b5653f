package scoreboard

import (
	"dqstudio/rules"
)

// scoreSums is the figures of Insights, in a form that adds up.
type scoreSums struct {
	score               rules.Score
	trend               dailySums
	domains, dimensions rules.ScoresByName
	notPassing, unusual int64
}

func newSums(days []string) scoreSums { return scoreSums{trend: make(dailySums, len(days))} }

func (s *scoreSums) add(more scoreSums) {
	s.score, s.notPassing, s.unusual = s.score.Plus(more.score), s.notPassing+more.notPassing, s.unusual+more.unusual
	for day, sum := range more.trend {
		s.trend[day] = s.trend[day].Plus(sum)
	}
	s.domains.Add(more.domains...)
	s.dimensions.Add(more.dimensions...)
}

// dailySums averages trends day by day.
type dailySums []rules.Score

// add lets a score hold until the next, so that a day on which only some tables ran does not look like a change.
func (sums dailySums) add(trend []rules.DayScore, days []string) {
	at := -1
	for i, day := range days {
		for at+1 < len(trend) && trend[at+1].Day <= day {
			at++
		}
		if at >= 0 && trend[at].Score != rules.NoScore {
			sums[i] = sums[i].Plus(rules.Score{Credit: trend[at].Score / 100, Weight: 1})
		}
	}
}

func (sums dailySums) mean(days []string) (mean []rules.DayScore) {
	for i, sum := range sums {
		if sum.Known() {
			mean = append(mean, rules.DayScore{Day: days[i], Score: sum.Percent()})
		}
	}
	return mean
}
