package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
)

func printHeader(w io.Writer, runs int) {
	fmt.Fprintf(w, "Medians of %d runs on %d cores (%s/%s). With Postgres, CPU time and memory are the client's alone.\n\n", runs, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintln(w, "| Work | Tool | Time | Fastest to slowest | CPU time | Peak memory | dqstudio's time ÷ this | This ÷ dqstudio's time |")
	fmt.Fprintln(w, "|---|---|--:|--:|--:|--:|--:|--:|")
}

func printRows(w io.Writer, title string, contenders []contender, timings [][]timing) {
	wallOf := func(t timing) float64 { return t.wall.Seconds() }
	ours := median(sorted(timings[0], wallOf))
	for i, c := range contenders {
		walls := sorted(timings[i], wallOf)
		wall := median(walls)
		cpu := median(sorted(timings[i], func(t timing) float64 { return t.cpu.Seconds() }))
		memory := median(sorted(timings[i], func(t timing) float64 { return float64(t.peakBytes >> 20) }))
		ratios := fmt.Sprintf("%.2f | %.1f", ours/wall, wall/ours)
		if i == 0 {
			ratios = " | "
		}
		fmt.Fprintf(w, "| %s | %s | %.3f s | %.2f to %.2f s | %.2f s | %.0f MiB | %s |\n", title, c.name, wall, walls[0], walls[len(walls)-1], cpu, memory, ratios)
		title = ""
	}
}

func sorted(timings []timing, measure func(timing) float64) []float64 {
	values := make([]float64, len(timings))
	for i, t := range timings {
		values[i] = measure(t)
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }
