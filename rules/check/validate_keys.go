package check

import "dqstudio/rules"

var (
	ruleKeys  = []string{"name", "criticality", "filter", "message_expr", "user_metadata", "check"}
	checkKeys = []string{"function", "arguments", "for_each_column"}
)

// misspelled finds the keys, such as Filter, that DQX would pass over without a word.
func misspelled(block rules.Value, known []string) (problems rules.Problems) {
	for _, field := range block.Fields {
		if meant := rules.MeantKey(field.Key, known); meant != "" {
			problems = append(problems, problem(meant, "the key %s would be ignored: write %s", field.Key, meant)...)
		}
	}
	return problems
}
