package main

import (
	"fmt"
	"io"
	"runtime"

	"dqstudio/bench/harness"
)

func printHeader(w io.Writer, runs int) {
	fmt.Fprintf(w, "Medians of %d runs on %d cores (%s/%s). With Postgres, CPU time and memory are the client's alone.\n\n", runs, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintln(w, "| Work | Tool | Time | Fastest to slowest | CPU time | Peak memory | dqstudio's time ÷ this | This ÷ dqstudio's time |")
	fmt.Fprintln(w, "|---|---|--:|--:|--:|--:|--:|--:|")
}

func printRows(w io.Writer, title string, contenders []contender, results []harness.Result) {
	ours := results[0].Wall.Seconds()
	for i, r := range results {
		ratios := fmt.Sprintf("%.2f | %.1f", ours/r.Wall.Seconds(), r.Wall.Seconds()/ours)
		if i == 0 {
			ratios = " | "
		}
		fmt.Fprintf(w, "| %s | %s | %.3f s | %.2f to %.2f s | %.2f s | %d MiB | %s |\n",
			title, contenders[i].name, r.Wall.Seconds(), r.Fastest.Seconds(), r.Slowest.Seconds(), r.CPU.Seconds(), r.PeakMiB, ratios)
		title = ""
	}
}
