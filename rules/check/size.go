package check

import "dqstudio/rules"

// MaxSize bounds the Size of a rule, and of all the rules of a run.
const MaxSize = 200_000

// Size counts the values that a rule's checks hand to an engine, with for_each_column expanded.
func Size(r rules.Rule) int {
	return max(1, len(r.ForEachColumn().Items)) * (r.Arguments().Size() + r.Get("filter").Size() + r.Get("message_expr").Size())
}
