package runner

// The shares of a run's progress at which probing and scanning end, at the latest.
const (
	probesDone = 0.4
	scansDone  = 0.95
)

// progress turns the progress of single statements into that of a job. It never goes back.
type progress struct {
	// report may be nil.
	report            func(fraction float64)
	from, to, reached float64
}

// enter starts step i of the n that share the stretch between two fractions. Only
// work that an engine reports moves the bar, so steps that take no time use up none of it.
func (p *progress) enter(from, to float64, i, n int) {
	each := (to - from) / float64(n)
	p.from, p.to = from+each*float64(i), from+each*float64(i+1)
	if p.report != nil {
		p.report(p.reached)
	}
}

// advance takes how far the present step is.
func (p *progress) advance(fraction float64) {
	p.reached = max(p.reached, p.from+(p.to-p.from)*fraction)
	if p.report != nil {
		p.report(p.reached)
	}
}
