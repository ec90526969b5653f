package rules

import "cmp"

// KindContract is a data contract; its body is its file, and then its settings in the studio.
const KindContract Kind = "contract"

// Add includes another table's result.
func (r *Result) Add(other Result) {
	r.Checks, r.Sample = append(r.Checks, other.Checks...), cmp.Or(r.Sample, other.Sample)
	r.InputRows += other.InputRows
	r.ErrorRows += other.ErrorRows
	r.WarningRows += other.WarningRows
	r.ValidRows += other.ValidRows
	r.RejectedRows += other.RejectedRows
}
