package ddl

import (
	"regexp"

	"dqstudio/rules/schema"
)

var (
	bareDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d(?::\d\d){0,2}(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?))?$`)
	// localDate is any other spelling, which as SQL is a sum or a division too.
	localDate = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})$`)
)

// valueFor returns raw SQL as it is, unless it is a date that has lost its quotes to YAML or to a
// shell. An engine would read 2024-05-17 as 2002.
func (p *printer) valueFor(c schema.Column, raw string) string {
	date := bareDate.FindStringSubmatch(raw)
	switch {
	case date == nil && localDate.MatchString(raw):
		p.fail("the value %s of %s would be worked out as a number: write a date as 2024-01-31, or other text in single quotes", raw, c.Name)
		return raw
	case date == nil:
		return raw
	case p.typedDates && c.Type.Kind == schema.Date:
		return "DATE " + p.text(raw)
	case p.typedDates && c.Type.Kind == schema.Timestamp:
		return "TIMESTAMP " + p.text(date[1]+clause(" ", date[2], ""))
	}
	return p.text(raw)
}

func (p *printer) defaultOf(c schema.Column) string { return p.valueFor(c, c.Default) }
