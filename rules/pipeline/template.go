package pipeline

import (
	"path"
	"regexp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// maxExpansion bounds the bytes that one templated spec may become.
const maxExpansion = 64 << 20

var parameter = regexp.MustCompile(`\$\{param\.([\w.-]+)\}`)

func isTemplated(document rules.Value) bool { return document.Get("template").Kind == rules.TextValue }

// IsSpecFile reports whether a file's name is that of a spec.
func IsSpecFile(name string) bool { return hasStem(name, "_main") }

// isFlowGroupFile reports whether a file's name is that of a legacy flow spec's separate group.
func isFlowGroupFile(name string) bool { return hasStem(name, "_flow") }

func hasStem(name, ending string) bool {
	extension := strings.ToLower(path.Ext(name))
	return (extension == ".json" || extension == ".yaml" || extension == ".yml") && strings.HasSuffix(strings.ToLower(name), ending+extension)
}

// expandTemplate returns a spec for each of the parameter sets.
func expandTemplate(document rules.Value, folder Folder, report *Report) (specs []rules.Value) {
	name := document.Get("template")
	here := place{line: name.Line}
	var template rules.Value
	for _, extension := range []string{".yml", ".yaml", ".json"} {
		file := path.Join(TemplateFolder, name.Text+extension)
		if content, found := folder.Read(file); found {
			var err error
			if template, err = Parse(file, content); err != nil {
				report.Errors = append(report.Errors, Finding{Code: "syntax", Message: err.Error(), File: file})
				return nil
			}
		}
	}
	sets := document.Get("parameterSets")
	if template.Get("template").Kind != rules.MapValue {
		report.fail(here, "missing_file", "there is no %s/%s.json with the key template", TemplateFolder, name.Text)
		return nil
	} else if len(sets.Items) == 0 {
		report.fail(here.at(sets), "missing_key", "parameterSets must be a list of at least one set")
	}
	f := filler{declared: template.Get("parameters"), report: report}
	for _, f.set = range sets.Items {
		before := len(report.Errors)
		if spec := f.fill(template.Get("template")); f.bytes > maxExpansion {
			report.fail(here, "too_large", "the template's specs may hold at most %d MiB together", maxExpansion>>20)
			return nil
		} else if len(report.Errors) == before {
			specs = append(specs, spec)
		}
	}
	return specs
}

type filler struct {
	set, declared rules.Value
	report        *Report
	bytes         int
}

func (f *filler) value(name string) rules.Value {
	v := orElse(f.set.Get(name), f.declared.Get(name).Get("default"))
	if !v.IsSet() {
		f.report.fail(place{line: f.set.Line}, "missing_parameter", "the parameter set has no %s", name)
	}
	f.bytes += len(v.String())
	return v
}

func (f *filler) text(written string) string {
	f.bytes += len(written)
	return parameter.ReplaceAllStringFunc(written, func(found string) string {
		if f.bytes > maxExpansion {
			return ""
		}
		return f.value(parameter.FindStringSubmatch(found)[1]).String()
	})
}

// fill gives every value its parameter set's line, since that is where it can be put right.
func (f *filler) fill(v rules.Value) rules.Value {
	v.Line = f.set.Line
	switch found := parameter.FindStringSubmatch(v.Text); {
	case f.bytes > maxExpansion:
	case found != nil && found[0] == v.Text:
		return f.value(found[1])
	case v.Kind == rules.ListValue:
		v.Items = lists.Map(v.Items, f.fill)
	case v.Kind == rules.MapValue:
		v.Fields = lists.Map(v.Fields, func(field rules.Field) rules.Field { return pair(f.text(field.Key), f.fill(field.Value)) })
	default:
		v.Text = f.text(v.Text)
	}
	return v
}
