package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/pipeline"
)

// dataflowFolder is the files around a spec on disk.
type dataflowFolder struct{ spec string }

// locate finds a path's file. Templates belong to the bundle, so they are looked for further up too.
func (d dataflowFolder) locate(name string) string {
	root := absolute(filepath.Dir(d.spec))
	if rest, ok := strings.CutPrefix(name+"/", pipeline.SpecFolder+"/"); ok {
		return filepath.Join(root, rest)
	} else if filepath.Base(root) == pipeline.SpecFolder {
		root = filepath.Dir(root)
	}
	for above := root; strings.HasPrefix(name, pipeline.TemplateFolder+"/") && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, name)); err == nil {
			root = above
			break
		}
	}
	return filepath.Join(root, name)
}

func (d dataflowFolder) Read(name string) (string, bool) {
	content, err := readBounded(d.locate(name))
	if text, fault := dqx.Decode([]byte(content)); fault == nil { // a parser reports the fault
		content = string(text)
	}
	return content, err == nil
}

func (d dataflowFolder) List(folder string) (names []string) {
	entries, _ := os.ReadDir(d.locate(folder)) // a folder that is not there has no files
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

// readBounded reads one byte more than a file may have, for the parser to refuse.
func readBounded(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, dqx.MaxFileBytes+1))
	return string(content), err
}

// processed is what a command made of a spec, or of each spec in a folder.
type processed struct {
	root     string
	isFolder bool
	specs    []processedSpec
}

type processedSpec struct {
	// name is the file's path from the folder.
	name    string
	results []rules.Value
	report  pipeline.Report
	// changed is false if the one result is the spec as it was.
	changed bool
	// merged lists the files of flow groups that a migration takes in.
	merged []string
}

func eachSpec(root string, process func(rules.Value, pipeline.Folder) ([]rules.Value, pipeline.Report)) (done processed, err error) {
	info, err := os.Stat(root)
	if err != nil {
		return done, err
	}
	done = processed{root, info.IsDir(), []processedSpec{{}}}
	if done.isFolder {
		if done.specs, err = findSpecs(root); err != nil {
			return done, err
		}
	}
	var working errgroup.Group
	working.SetLimit(runtime.GOMAXPROCS(0))
	for i := range done.specs {
		working.Go(func() error {
			spec := &done.specs[i]
			file := filepath.Join(root, spec.name)
			content, err := readBounded(file)
			if document, parseErr := pipeline.Parse(file, content); parseErr != nil {
				spec.report = pipeline.Unreadable(parseErr)
			} else {
				spec.results, spec.report = process(document, dataflowFolder{file})
				spec.merged = pipeline.FlowGroupFiles(document, dataflowFolder{file})
				spec.changed = len(spec.results) != 1 || !spec.results[0].Equal(document)
			}
			return err
		})
	}
	return done, working.Wait()
}

func findSpecs(root string) (specs []processedSpec, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir // such as .databricks, which holds deployed copies
		} else if err == nil && !entry.IsDir() && pipeline.IsSpecFile(name) {
			specs = append(specs, processedSpec{name: name})
		}
		return err
	})
	if err == nil && len(specs) == 0 {
		err = fmt.Errorf("there is no *_main.json, *_main.yaml or *_main.yml in %s", root)
	}
	return specs, err
}

// report joins the specs' reports. In a folder, each finding names its spec.
func (b processed) report() (all pipeline.Report) {
	inSpec := func(findings []pipeline.Finding, spec string) []pipeline.Finding {
		findings = slices.Clone(findings)
		for i, finding := range findings {
			findings[i].File = strings.Trim(spec+": "+finding.File, ": ")
		}
		return findings
	}
	for _, spec := range b.specs {
		all.Errors, all.Warnings = append(all.Errors, inSpec(spec.report.Errors, spec.name)...), append(all.Warnings, inSpec(spec.report.Warnings, spec.name)...)
	}
	all.Add(pipeline.Report{})
	return all
}

// write copies a bundle with its specs replaced. The flow groups' own files go, since their specs now hold them.
func (b processed) write(out string) error {
	inside, _ := filepath.Rel(absolute(b.root), absolute(out))
	if _, err := os.Lstat(out); !b.isFolder || err == nil || filepath.IsLocal(inside) {
		return errors.New("--out takes a folder's migration, and names a new folder outside it")
	}
	if err := os.CopyFS(out, os.DirFS(b.root)); err != nil {
		return err
	}
	var failures []error
	for _, spec := range b.specs {
		file := filepath.Join(out, spec.name)
		for _, name := range spec.merged {
			if err := os.Remove(dataflowFolder{file}.locate(name)); !errors.Is(err, fs.ErrNotExist) { // two specs may share it
				failures = append(failures, err)
			}
		}
		if !spec.changed {
			continue
		}
		failures = append(failures, os.Remove(file))
		for i, result := range spec.results {
			name := file
			if len(spec.results) > 1 {
				stem := strings.TrimSuffix(file, filepath.Ext(file))
				name = fmt.Sprintf("%s_%d_main%s", stem[:len(stem)-len("_main")], i+1, filepath.Ext(file))
			}
			failures = append(failures, writeNew(name, pipeline.Format(name, result)))
		}
	}
	return errors.Join(failures...)
}

func absolute(name string) string {
	whole, _ := filepath.Abs(name) // without a working folder nothing could have been read
	return whole
}

func writeNew(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
