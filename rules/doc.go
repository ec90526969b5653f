// Package rules holds the domain's plain types and the review lifecycle. It does no I/O.
package rules
