// Package fuzz holds the fuzz targets of every parser that is ours. As tests they run their seeds,
// and the inputs in testdata that once failed. make fuzz looks for more.
package fuzz
