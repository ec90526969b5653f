package sqlexpr

import "strings"

// Nearest returns the known name that a mistyped one most likely meant, or "" if none is close.
func Nearest(name string, known []string) string {
	const longest = 200
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	nearest, least := "", max(len(typed)/3, 1)+1
	for _, candidate := range known {
		if distance := editDistance(typed, []rune(strings.ToLower(candidate))); distance < least && distance < len(typed) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// editDistance counts the characters to insert, delete, replace or swap with their neighbour.
func editDistance(a, b []rune) int {
	var before []int
	previous := make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row := make([]int, len(b)+1)
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(previous[j+1], row[j], previous[j]) + 1
			if a[i] == b[j] {
				row[j+1] = min(row[j+1], previous[j])
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, previous = previous, row
	}
	return previous[len(b)]
}
