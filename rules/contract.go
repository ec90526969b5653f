package rules

// KindContract is a data contract; its body is its file, and then its settings in the studio.
const KindContract Kind = "contract"

// AddRows adds the row counts of another table's result.
func (r *Result) AddRows(other Result) {
	r.InputRows += other.InputRows
	r.ErrorRows += other.ErrorRows
	r.WarningRows += other.WarningRows
	r.ValidRows += other.ValidRows
	r.RejectedRows += other.RejectedRows
}
