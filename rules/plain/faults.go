package plain

import (
	"regexp"
	"slices"

	"dqstudio/rules"
)

var (
	// demanding words are those of a rule, and not of a fault.
	demanding = regexp.MustCompile(`(?i)\b(must|should|shall|will|ought|ha(s|ve) to|needs?|always|never|not|cannot|no|only|sure|ensure|expect\w*|flag|warn|reject|fail|` +
		`within|between|least|most|positive|otherwise|unless|or equal|on or)\b|n['’]t|[<>]=`)
	// faultChecks are those that words for a fault, such as "total is negative", come to.
	faultChecks = []string{"is_null", "is_null_or_empty", "sql_expression", "is_equal_to", "is_not_less_than", "is_not_greater_than"}
)

// MayNameAFault reports whether a candidate's sentence, having no "must", could say what is wrong
// rather than what is right.
func MayNameAFault(c rules.Candidate) bool {
	return c.Words != "" && !demanding.MatchString(c.Words) && slices.Contains(faultChecks, c.Rule.Function())
}

// WithoutNamedFaults refuses each such sentence whose rule, among those that were tried, most rows fail.
func WithoutNamedFaults(found rules.Findings, tried []rules.Candidate) rules.Findings {
	for _, c := range slices.Clone(tried) {
		if !MayNameAFault(c) || len(c.Checks) == 0 || c.Checks[0].FailedRows*3 <= c.Checks[0].CheckedRows*2 {
			continue
		}
		before := len(found.Candidates)
		if found.Candidates = slices.DeleteFunc(found.Candidates, func(other rules.Candidate) bool { return other.Words == c.Words }); len(found.Candidates) < before {
			found.Omissions = append(found.Omissions, rules.Omission{Text: c.Words, Reason: "Most rows are not like this, so it may name a fault. Say it with “must” or “must not”."})
		}
	}
	return found
}
