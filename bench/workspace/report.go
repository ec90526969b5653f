//go:build cgo && unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"dqstudio/bench/harness"
	"dqstudio/rules/lists"
)

// The aims.
const (
	mostRatio = 1.5
	mostTime  = 20 * time.Millisecond
)

// mostRows is the length of a list of the worst.
const mostRows = 12

// result is a timing in brief.
type result struct {
	timing
	took pair[time.Duration]
}

func (r result) ratio() float64 { return float64(r.took[large]) / float64(r.took[small]) }

// miss is above 1 if an aim is missed.
func (r result) miss() float64 {
	return max(r.ratio()/mostRatio, float64(r.took[large])/float64(mostTime))
}

// reporter prints Markdown.
type reporter struct {
	out          io.Writer
	all, fastest bool
}

func (p reporter) results(timings []timing) []result {
	return lists.Map(timings, func(t timing) result {
		r := result{timing: t}
		for size, times := range t.times {
			r.took[size] = harness.Median(times)
			if p.fastest {
				r.took[size] = slices.Min(times)
			}
		}
		return r
	})
}

func count(results []result, test func(result) bool) int {
	return len(results) - len(slices.DeleteFunc(slices.Clone(results), test))
}

func (p reporter) reads(timings []timing) {
	isWhole := func(r result) bool { return r.isWhole }
	if held := slices.DeleteFunc(p.results(timings), isWhole); len(held) > 0 {
		fmt.Fprintf(p.out, "\nOf %d requests, %d take at most %.1f times as long on the large workspace, and %d more take less than 1 ms longer. %d take under %s there. The median is %s, and %.2f times.\n",
			len(held), count(held, func(r result) bool { return r.ratio() <= mostRatio }), mostRatio,
			count(held, func(r result) bool { return r.ratio() > mostRatio && r.took[large]-r.took[small] < time.Millisecond }),
			count(held, func(r result) bool { return r.took[large] < mostTime }), milliseconds(mostTime),
			milliseconds(harness.Median(lists.Map(held, func(r result) time.Duration { return r.took[large] }))), harness.Median(lists.Map(held, result.ratio)))
		slices.SortStableFunc(held, func(a, b result) int { return cmp.Compare(b.miss(), a.miss()) })
		if !p.all {
			held = held[:min(len(held), mostRows)]
		}
		p.table("The worst", held)
	}
	p.table("All of something in one answer", slices.DeleteFunc(p.results(timings), func(r result) bool { return !isWhole(r) }))
}

func (p reporter) table(title string, results []result) {
	if len(results) > 0 {
		fmt.Fprintf(p.out, "\n| %s | As | Small | Large | Ratio | First time |\n|---|---|--:|--:|--:|--:|\n", title)
	}
	for _, r := range results {
		fmt.Fprintf(p.out, "| `%s` | %s | %s | %s | %.2f | %s |\n", r.what, r.who, milliseconds(r.took[small]), milliseconds(r.took[large]), r.ratio(), milliseconds(r.first))
	}
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
