package javaregex

import "slices"

func (n *node) count(test func(*node) bool) (total int) {
	if test(n) {
		total++
	}
	for _, child := range n.inside {
		total += child.count(test)
	}
	return total
}

func (n *node) has(kinds ...kind) bool {
	return n.count(func(n *node) bool { return slices.Contains(kinds, n.kind) }) > 0
}

// MatchesEmpty reports whether a match may have no characters.
func (p *Pattern) MatchesEmpty() bool { return p.root.matchesEmpty() }

// LooksBack reports whether a match may depend on the text before it, or on its own groups.
func (p *Pattern) LooksBack() bool {
	return p.root.has(textStart, lineStart, wordBoundary, notWordBoundary, lookaround, backReference)
}

func (n *node) matchesEmpty() bool {
	switch n.kind {
	case character:
		return false
	case choice:
		return slices.ContainsFunc(n.inside, (*node).matchesEmpty)
	case repeat:
		return n.least == 0 || n.inside[0].matchesEmpty()
	case sequence, capture, atomic:
		return !slices.ContainsFunc(n.inside, func(n *node) bool { return !n.matchesEmpty() })
	default:
		return true
	}
}

// starts returns the characters that can come next where n starts, given those that can follow it.
// It also reports whether the next character always settles how n goes on, so that no engine has a
// choice to make.
func (n *node) starts(follow runeSet) (first runeSet, settled bool) {
	switch n.kind {
	case character:
		return n.set, true
	case sequence, capture, atomic:
		first, settled = follow, true
		for _, child := range slices.Backward(n.inside) {
			var ok bool
			first, ok = child.starts(first)
			settled = settled && ok
		}
		return first, settled
	case choice:
		settled = true
		for i, option := range n.inside {
			own, ok := option.starts(follow)
			settled = settled && ok && !own.meets(first) && (i == len(n.inside)-1 || !option.matchesEmpty())
			first = union(first, own)
		}
		return first, settled
	case repeat:
		return n.repeatStarts(follow)
	case textEnd:
		return nil, true
	case finalLineEnd, lineEnd:
		return n.set, true
	default:
		return anyCharacter, n.kind != backReference
	}
}

func (n *node) repeatStarts(follow runeSet) (first runeSet, settled bool) {
	body := n.inside[0]
	own, afterBody := body.opening(), follow
	if n.most != 1 {
		afterBody = union(own, follow)
	}
	first, settled = body.starts(afterBody)
	if n.least == 0 {
		first = union(first, follow)
	}
	return first, settled && !body.matchesEmpty() && (n.least == n.most || !n.lazy && !own.meets(follow))
}

// opening returns the characters that n itself may start with.
func (n *node) opening() (first runeSet) {
	if len(n.inside) == 0 || n.kind == lookaround {
		first, _ = n.starts(nil)
		return first
	}
	for _, child := range n.inside {
		first = union(first, child.opening())
		if n.kind == sequence && !child.matchesEmpty() {
			break
		}
	}
	return first
}

// neverBacktracks reports whether the pattern has one way at most to match at a place. Then atomic
// groups change nothing, and the first match is the longest.
func (p *Pattern) neverBacktracks() bool {
	_, settled := p.root.starts(nil)
	return settled && p.root.count(func(n *node) bool { return n.kind == lookaround && n.has(atomic, capture) }) == 0
}

// firstIsLongest reports whether Java, which takes the first match, and POSIX, which takes the
// longest, agree on every group.
func (p *Pattern) firstIsLongest() bool {
	if p.root.count(func(n *node) bool { return n.kind == repeat && n.most != 1 && n.has(capture) }) > 0 {
		return false
	}
	varying := p.root.count(func(n *node) bool { return n.kind == repeat && n.least != n.most })
	awkward := p.root.count(func(n *node) bool { return n.lazy || n.kind == repeat && n.inside[0].kind != character })
	return p.neverBacktracks() || varying <= 1 && awkward == 0 && !p.root.has(choice, backReference)
}
