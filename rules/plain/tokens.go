package plain

import (
	"regexp"
	"strings"

	"dqstudio/rules"
)

// token is a word, a number, a sign or a piece of quoted text.
type token struct {
	// text is as written, without quotes. word is the form that the grammar matches, or "" if quoted.
	text, word string
	quoted     bool
	// from and to are its place in the sentence.
	from, to int
}

func (t token) isWord() bool { return !t.quoted && len(rules.NameWords(t.text)) > 0 }

const (
	quotedText = `"[^"]*"|“[^”]*”|` + "`[^`]*`" + `|\B'[^']*'\B|‘[^’]*’\B`
	regexText  = `\^\S*\$|\^\S*[^\s,]|\B/[^\s/]\S*/\B`
	clockText  = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?`
	amountText = `[-−]?[$€£]?\d{1,3}(?:,\d{3})+(?:\.\d+)?\b%?`
	signText   = `[<>!=]=|<>|[<>=≤≥≠,:()\[\]{}*×]`
)

var (
	tokenText = regexp.MustCompile(strings.Join([]string{quotedText, regexText, `(?i:https?://[^\s,]*)`, clockText, amountText, signText, `[^\s\x{a0}<>=≤≥≠,:()\[\]{}*×!]+`, `!`}, "|"))
	isQuoted  = regexp.MustCompile(`^(?:` + quotedText + `)$`)
	// compounds are written as one word and read as several.
	compounds = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(non|not|upper|lower|title|well|all|alpha|iso|\d+|one|two|three|four|five|six|seven|eight|nine|ten)-(null|empty|blank|negative|positive|zero|missing|caps|case|formed|numeric|digits?|letters?|characters?|char|3166|4217|639|8601)$`),
		regexp.MustCompile(`^([$€£]?\d+(?:\.\d+)?)(-|–|\.\.)([$€£]?\d+(?:\.\d+)?%?)$`),
		regexp.MustCompile(`^(-?[\d.]+)(\+|kg|cm|km|mm|lbs|°[CF]?)$`),
		regexp.MustCompile(`(?i)^(can)(not)$`),
		regexp.MustCompile(`(?i)^(\pL+)(n['’]t)$`),
		regexp.MustCompile(`(?i)^(ca|do|does|is|are|must|should)(nt)$`),
		regexp.MustCompile(`(?i)^(it|there)(['’]s)$`),
		regexp.MustCompile(`(?i)^(\pL+?)(?:['’]s|s['’])$`),
	}
	// sameWords gives each word of the grammar one spelling.
	sameWords = map[string]string{
		"is": "be", "are": "be", "'s": "be", "’s": "be", "has": "have", "does": "do", "goes": "go", "an": "a", "n't": "not", "nt": "not", "n’t": "not", "ca": "can", "wo": "will",
		"≥": ">=", "≤": "<=", "≠": "!=", "<>": "!=", "==": "=", "×": "*", "–": "-", "..": "-", "&": "and", "e-mail": "email", "dupes": "duplicate", "dups": "duplicate",
		"everybody": "everyone", "anyone": "everyone", "anybody": "everyone", "people": "person", "was": "be", "were": "be",
		"[": "(", "{": "(", "]": ")", "}": ")", "char": "character", "chars": "character", "its": "their",
	}
)

func wordOf(text string) string {
	text = strings.ToLower(text)
	if same, found := sameWords[text]; found {
		return same
	}
	return rules.Singular(text)
}

func tokensOf(sentence string) (tokens []token) {
	for _, place := range tokenText.FindAllStringIndex(sentence, -1) {
		text := sentence[place[0]:place[1]]
		if isQuoted.MatchString(text) {
			inner := []rune(text)
			tokens = append(tokens, token{text: string(inner[1 : len(inner)-1]), quoted: true, from: place[0], to: place[1]})
			continue
		}
		parts := []int{0, len(text)}
		for _, compound := range compounds {
			if found := compound.FindStringSubmatchIndex(text); found != nil {
				parts = found[2:]
				break
			}
		}
		for i := 0; i < len(parts); i += 2 {
			part := text[parts[i]:parts[i+1]]
			tokens = append(tokens, token{text: part, word: wordOf(part), from: place[0] + parts[i], to: place[0] + parts[i+1]})
		}
	}
	return tokens
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(text) {
		set[wordOf(word)] = true
	}
	return set
}
