package plain

import (
	"regexp"
	"strings"
)

var (
	bullet = regexp.MustCompile(`^([-*•–]|\d{1,3}[.)])\s+`)
	// sentenceEnd also finds what to pass over, so that a full stop inside it ends nothing.
	sentenceEnd = regexp.MustCompile(quotedText + `|` + regexText + `|(?i:\b(?:e\.g|i\.e|vs|approx|incl|max|min)\.)|[.!;]+(?:\s+|$)`)
	// qualifies starts words that change the meaning of those before, even after a full stop.
	qualifies = regexp.MustCompile(`(?i)^\(?(except|excepting|excluding|unless|but|however|otherwise|else|or|then|though|although|apart|other than|` +
		`(if|when) (present|provided|given|set),? (it|must|should)|only (if|when|for|where|in|on)|not (for|if|when)|(this|that)( rule)? (only|applies|does|is only|is not)|ignor\w+)\b|\bexempt|\bexception\b`)
	conditional = regexp.MustCompile(`(?i)^(if|when|whenever|where|for|unless|once)\b`)
	likewise    = regexp.MustCompile(`(?i)^also\b|\b(too|as well)$`)
	unfinished  = regexp.MustCompile(`(?i)(,|\b(and|or|be|is|are|the|of|than|must|should|not|then|if|when|to|between))$`)
	title       = regexp.MustCompile(`(?i)^#+ |^(the )?(data )?(quality )?(rules|checks|requirements|constraints|expectations):$`)
)

// Sentences splits a description into the parts that can be understood alone.
func Sentences(text string) (sentences []string) {
	for _, line := range linesOf(text) {
		start, afterSemicolon := 0, false
		add := func(end int) {
			sentence := strings.TrimSpace(line[start:end])
			if last := len(sentences) - 1; last >= 0 && qualifies.MatchString(sentence) {
				sentences[last] += ", " + sentence
			} else if last >= 0 && conditional.MatchString(sentences[last]) && !conditional.MatchString(sentence) && sentence != "" && (afterSemicolon || likewise.MatchString(sentence)) {
				// It may share the condition. After a colon it does; otherwise the whole is refused.
				joint := "; "
				if afterSemicolon && strings.Contains(sentences[last], ": ") {
					joint = ", "
				}
				sentences[last] += joint + sentence
			} else if sentence != "" {
				sentences = append(sentences, sentence)
			}
		}
		for _, place := range sentenceEnd.FindAllStringIndex(line, -1) {
			if strings.ContainsRune(".!;", rune(line[place[0]])) {
				add(place[0])
				start, afterSemicolon = place[1], line[place[0]] == ';'
			}
		}
		add(len(line))
	}
	return sentences
}

// linesOf joins a sentence that runs over several lines, and the items of a list to the line that
// leads into it.
func linesOf(text string) (lines []string) {
	inList := false
	for written := range strings.Lines(text) {
		line := strings.TrimSpace(written)
		item, last := bullet.ReplaceAllString(line, ""), len(lines)-1
		switch {
		case line == "" || title.MatchString(line):
			inList = false
		case last >= 0 && strings.HasSuffix(lines[last], ":"):
			lines[last], inList = lines[last]+" "+item, true
		case inList && (item != line || !strings.HasPrefix(written, line)): // a bullet, or indented
			lines[last] = strings.TrimRight(lines[last], ".;,") + ", " + item
		case last >= 0 && unfinished.MatchString(lines[last]):
			lines[last] += " " + item
		case last >= 0 && item == line && continues(line):
			lines[last] = strings.TrimRight(lines[last], ".") + " " + line
		default:
			lines, inList = append(lines, item), false
		}
	}
	return lines
}

var (
	startsWithJoiner    = regexp.MustCompile(`^(and|than|to) `)
	startsWithCondition = regexp.MustCompile(`^(if|when|whenever|where|for) `)
	hasConsequence      = regexp.MustCompile(`(?i),|\b(then|must|should|shall|required|mandatory|cannot|can|needs?|has to)\b`)
)

// continues reports whether a line is the rest of the one before it.
func continues(line string) bool {
	return startsWithJoiner.MatchString(line) || startsWithCondition.MatchString(line) && !hasConsequence.MatchString(line)
}
