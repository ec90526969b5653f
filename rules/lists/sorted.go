package lists

import (
	"cmp"
	"slices"
)

// Set returns the distinct items, in order.
func Set[T cmp.Ordered](items []T) []T { return slices.Compact(slices.Sorted(slices.Values(items))) }

// Run returns the items that have a key, of a list that is sorted by those.
func Run[T any, K cmp.Ordered](sorted []T, key K, keyOf func(T) K) []T {
	from, _ := slices.BinarySearchFunc(sorted, key, func(item T, key K) int { return cmp.Compare(keyOf(item), key) })
	length, _ := slices.BinarySearchFunc(sorted[from:], key, func(item T, key K) int { return cmp.Or(cmp.Compare(keyOf(item), key), -1) })
	return sorted[from : from+length : from+length]
}

// Exchange returns a copy of a sorted list, without some of its items and with some others. It looks at
// few but those. Items that compare as equal are to be taken out together, and come in as they are given.
func Exchange[T any](sorted, out, in []T, compare func(a, b T) int) []T {
	out, in = slices.SortedFunc(slices.Values(out), compare), slices.SortedStableFunc(slices.Values(in), compare)
	result := make([]T, 0, len(sorted)-len(out)+len(in))
	for len(out)+len(in) > 0 {
		if len(in) == 0 || len(out) > 0 && compare(out[0], in[0]) <= 0 {
			at, _ := slices.BinarySearchFunc(sorted, out[0], compare)
			result, sorted, out = append(result, sorted[:at]...), sorted[at+1:], out[1:]
		} else {
			at, _ := slices.BinarySearchFunc(sorted, in[0], compare)
			result, sorted, in = append(append(result, sorted[:at]...), in[0]), sorted[at:], in[1:]
		}
	}
	return append(result, sorted...)
}
