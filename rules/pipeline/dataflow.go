package pipeline

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// MaxFiles bounds a dataflow.
const MaxFiles = 500

var errTooLarge = rules.Errorf(rules.ErrTooLarge, "A pipeline may have at most %d files, of %d MiB in all.", MaxFiles, dqx.MaxFileBytes>>20)

// Dataflow is a spec with the files that it names, and where its tables are in the studio.
type Dataflow struct {
	Files Files
	// Schema holds the tables for which the spec names none, as catalog.schema.
	Schema string
	// Tokens stand for the {placeholders} in tables' names and expectations. No download has them.
	Tokens map[string]string
}

// SpecFile is the path of the spec, or "".
func (d Dataflow) SpecFile() string {
	for _, name := range d.Files.List(SpecFolder) {
		if IsSpecFile(name) {
			return name
		}
	}
	return ""
}

// Paths lists the files, the spec first.
func (d Dataflow) Paths() []string {
	paths := slices.Sorted(maps.Keys(d.Files))
	if i := slices.Index(paths, d.SpecFile()); i > 0 {
		paths = append([]string{paths[i]}, slices.Delete(paths, i, i+1)...)
	}
	return paths
}

// CheckFiles refuses what cannot be stored or downloaded as one dataflow.
func (d Dataflow) CheckFiles() error {
	size, specs := 0, 0
	for name, content := range d.Files {
		if !fs.ValidPath(name) || name == settingsHeading || strings.ContainsFunc(name, unicode.IsControl) || strings.ContainsAny(name, `\:`) {
			return rules.Errorf(rules.ErrInvalid, "%q is not a path inside a dataflow, such as dml/orders.sql.", name)
		} else if strings.ContainsRune(content, 0) {
			return rules.Errorf(rules.ErrInvalid, "%s is not a text file.", name)
		} else if size += len(content); path.Dir(name) == SpecFolder && IsSpecFile(name) {
			specs++
		}
	}
	if len(d.Files) > MaxFiles || size > dqx.MaxFileBytes {
		return errTooLarge
	} else if specs != 1 {
		return rules.Errorf(rules.ErrInvalid, "A pipeline has one spec, such as %s/orders_main.yaml, and this one has %d.", SpecFolder, specs)
	}
	return nil
}

func (d Dataflow) checkSettings() error {
	for name, value := range d.Tokens {
		if token := "{" + name + "}"; placeholder.FindString(token) != token || strings.ContainsFunc(value, unicode.IsControl) {
			return rules.Errorf(rules.ErrInvalid, "The token %q needs a plain name, and a value of one line.", name)
		}
	}
	if len(rules.SplitName(d.Schema)) != 2 || strings.ContainsFunc(d.Schema, unicode.IsControl) {
		return rules.InvalidField("schema", "Give the schema that the pipeline writes to, as catalog.schema.")
	}
	return nil
}

// A body is one text, so that a review can compare and comment on its lines. Each file follows a
// heading, and a line of its own that looks like one is moved right by a space.
const settingsHeading = "settings"

var (
	heading      = regexp.MustCompile(`(?m)^==> (.*) <==\n`)
	headingLike  = regexp.MustCompile(`(?m)^( *==> )`)
	movedHeading = regexp.MustCompile(`(?m)^ ( *==> )`)
)

// Body is the dataflow as a version stores it.
func (d Dataflow) Body() string {
	var body strings.Builder
	for _, name := range d.Paths() {
		content := strings.TrimSuffix(strings.ReplaceAll(d.Files[name], "\r\n", "\n"), "\n")
		body.WriteString("==> " + name + " <==\n" + headingLike.ReplaceAllString(content, " $1") + "\n")
	}
	body.WriteString("==> " + settingsHeading + " <==\nschema = " + d.Schema + "\n")
	for _, name := range slices.Sorted(maps.Keys(d.Tokens)) {
		if d.Tokens[name] != "" {
			body.WriteString("{" + name + "} = " + d.Tokens[name] + "\n")
		}
	}
	return body.String()
}

// FromBody is the reverse of Body.
func FromBody(body string) Dataflow {
	d := Dataflow{Files: Files{}, Tokens: map[string]string{}}
	contents := heading.Split(body, -1)
	for i, found := range heading.FindAllStringSubmatch(body, -1) {
		d.Files[found[1]] = movedHeading.ReplaceAllString(contents[i+1], "$1")
	}
	for line := range strings.Lines(d.Files[settingsHeading]) {
		if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " = "); name == "schema" {
			d.Schema = value
		} else {
			d.Tokens[strings.Trim(name, "{}")] = value
		}
	}
	delete(d.Files, settingsHeading)
	return d
}

// fill puts in the tokens that are known.
func (d Dataflow) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(token string) string { return cmp.Or(d.Tokens[strings.Trim(token, "{}")], token) })
}

// locate finds a table as a spec writes it. The name is zero while a token in it has no value.
func (d Dataflow) locate(written string) (name rules.TableName) {
	written = d.fill(written)
	parts, home := rules.SplitName(written), rules.SplitName(d.Schema)
	if len(parts) == 2 && strings.EqualFold(parts[0], "live") {
		parts = parts[1:]
	}
	if len(parts) == 0 || len(parts) > 3 || len(home) != 2 || placeholder.MatchString(written) {
		return name
	}
	parts = append(home[:3-len(parts)], parts...)
	return rules.TableName{Catalog: parts[0], Schema: parts[1], Table: parts[2]}
}
