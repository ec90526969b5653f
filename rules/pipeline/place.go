package pipeline

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// Upload is a file as a browser sends it: with a name, and no folder.
type Upload struct {
	Name    string
	Content []byte
}

var (
	specKey     = regexp.MustCompile(`"?(data_flow_id|dataFlowId|parameterSets)"?\s*:`)
	templateKey = regexp.MustCompile(`\$\{param\.`)
	ownFolder   = regexp.MustCompile(`(?:^|/)((?:` + strings.Join([]string{SpecFolder, SQLFolder, ExpectationsFolder, TemplateFolder, pythonFolder, schemaFolder}, "|") + `)/.*)`)
)

// With adds uploaded files, or a zip of a dataflow's folder. A spec replaces the one that is there,
// and any other file goes where the spec looks for one of its name.
func (d Dataflow) With(uploads []Upload) (Dataflow, error) {
	added, loose := Files{}, Files{}
	for _, upload := range uploads {
		if strings.EqualFold(path.Ext(upload.Name), ".zip") {
			if err := added.unzip(upload); err != nil {
				return d, err
			}
		} else if err := loose.decode(upload.Name, upload.Content); err != nil {
			return d, err
		}
	}
	for name, content := range loose {
		if extension := path.Ext(name); IsSpecFile(name) || isFlowGroupFile(name) {
			added[path.Join(SpecFolder, name)] = content
		} else if specKey.MatchString(content) && !templateKey.MatchString(content) {
			added[path.Join(SpecFolder, strings.TrimSuffix(name, extension)+"_main"+extension)] = content
		} else {
			continue
		}
		delete(loose, name)
	}
	d.Files = maps.Clone(d.Files)
	if (Dataflow{Files: added}).SpecFile() != "" {
		d.Files = Files{}
	}
	maps.Copy(d.Files, added)
	p := Open(d)
	for name, content := range loose {
		d.Files[p.placeFor(name, content)] = content
	}
	return d, nil
}

func (p Pipeline) placeFor(name, content string) string {
	var folders []string
	for _, n := range p.Nodes {
		for _, wanted := range n.Files() {
			if strings.EqualFold(path.Base(wanted), name) {
				return wanted
			} else if path.Ext(wanted) == "" {
				folders = append(folders, wanted)
			}
		}
	}
	switch {
	case strings.EqualFold(path.Ext(name), ".sql"):
		return path.Join(SQLFolder, name)
	case strings.EqualFold(path.Ext(name), ".py"):
		return path.Join(pythonFolder, name)
	case templateKey.MatchString(content):
		return path.Join(TemplateFolder, name)
	case len(slices.Compact(folders)) == 1:
		return path.Join(folders[0], name)
	}
	return path.Join(ExpectationsFolder, name)
}

func (f Files) decode(name string, content []byte) error {
	text, err := dqx.Decode(content)
	if err != nil {
		return rules.Errorf(rules.ErrInvalid, "%s: %v", name, err)
	}
	f[name] = string(text)
	return nil
}

// unzip takes the files of a dataflow's own folders, wherever in the archive those are.
func (f Files) unzip(upload Upload) error {
	archive, err := zip.NewReader(bytes.NewReader(upload.Content), int64(len(upload.Content)))
	if err != nil {
		return rules.Errorf(rules.ErrInvalid, "%s cannot be read: %v.", upload.Name, err)
	}
	room, before := int64(dqx.MaxFileBytes), len(f)
	for _, content := range f { // from other zips
		room -= int64(len(content))
	}
	for _, file := range archive.File {
		file.Name = strings.ReplaceAll(file.Name, `\`, "/") // as PowerShell writes them
		found := ownFolder.FindStringSubmatch(file.Name)
		if found == nil || file.FileInfo().IsDir() || path.Base(file.Name)[0] == '.' || strings.Contains(file.Name, "__pycache__/") {
			continue
		} else if _, taken := f[found[1]]; taken {
			return rules.Errorf(rules.ErrInvalid, "%s holds %s twice. Import one dataflow at a time.", upload.Name, found[1])
		}
		var content []byte
		reader, err := file.Open()
		if err == nil {
			content, err = io.ReadAll(io.LimitReader(reader, room+1))
		}
		if room -= int64(len(content)); room < 0 || len(f) >= MaxFiles {
			return errTooLarge
		} else if err != nil {
			return rules.Errorf(rules.ErrInvalid, "%s cannot be read: %v.", file.Name, err)
		} else if err := f.decode(found[1], content); err != nil {
			return err
		}
	}
	if len(f) == before {
		return rules.Errorf(rules.ErrInvalid, "%s has no folder such as %s or %s. Zip the dataflow's folder, or choose its files themselves.", upload.Name, SpecFolder, SQLFolder)
	}
	return nil
}

// Zip is the dataflow as the framework lays it out. With lowered set, flow specs stand in for the nodespec.
func (p Pipeline) Zip(lowered bool) ([]byte, error) {
	files := maps.Clone(p.Files)
	if lowered {
		delete(files, p.SpecFile())
		for i, spec := range p.Lower() {
			files[fmt.Sprintf("%s/%s_%d_main.json", SpecFolder, FileName(p.ID), i+1)] = string(JSON(spec))
		}
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(path.Join(FileName(p.ID), name))
		if err == nil {
			_, err = io.WriteString(file, files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return content.Bytes(), err
}

var notInFileName = regexp.MustCompile(`[^\w-]`)

// FileName makes an id safe as a part of a path.
func FileName(id string) string { return notInFileName.ReplaceAllString(id, "_") }
