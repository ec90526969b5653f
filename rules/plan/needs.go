package plan

import "slices"

// needs is what a step's SQL refers to, beyond the table's own columns.
type needs struct {
	summaries []summary
	joins     []join
	windows   []window
	additions []addition
}

// needsOf gathers what several steps need, each thing once.
func needsOf(steps []*Step) (all needs) {
	for _, step := range steps {
		for _, s := range step.summaries {
			all.summaries = merge(all.summaries, s, func(s *summary) (string, *[]value) { return s.name, &s.values })
		}
		for _, j := range step.joins {
			all.joins = merge(all.joins, j, func(j *join) (string, *[]value) { return j.alias, &j.values })
		}
		for _, w := range step.windows {
			all.windows = withWindow(all.windows, w)
		}
		all.additions = union(all.additions, step.additions)
	}
	return all
}

func withWindow(windows []window, w window) []window {
	if slices.ContainsFunc(windows, func(other window) bool { return other.name == w.name }) {
		return windows
	}
	return append(windows, w)
}

// merge adds an item to a list, or else its values to the item of the same name.
func merge[T any](list []T, item T, parts func(*T) (name string, values *[]value)) []T {
	name, values := parts(&item)
	for i := range list {
		if other, its := parts(&list[i]); other == name {
			*its = union(*its, *values)
			return list
		}
	}
	return append(list, item)
}

func union[T comparable](list, more []T) []T {
	list = slices.Clip(list)
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
