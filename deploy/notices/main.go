// Command notices writes THIRD_PARTY_NOTICES.txt: the licence of everything that is built into dqstudio.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:generate go run . ../..

//go:embed preface.txt
var preface string

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// notice is one text, and the works that come with it.
type notice struct {
	text  string
	works []string
}

type notices []notice

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: notices PROJECT_FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(project string) error {
	var all notices
	assets, _ := filepath.Glob(filepath.Join(project, "static", "licenses", "*.txt"))
	for _, file := range assets {
		if err := all.add(strings.TrimSuffix(filepath.Base(file), ".txt"), file); err != nil {
			return err
		}
	}
	if err := all.addModules(); err != nil {
		return err
	}
	text := preface
	for _, n := range all {
		rule := strings.Repeat("=", 100)
		text += fmt.Sprintf("\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, strings.Join(n.works, "\n"), n.text)
	}
	return os.WriteFile(filepath.Join(project, "THIRD_PARTY_NOTICES.txt"), []byte(text), 0o644)
}

func (all *notices) addModules() error {
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "dqstudio/cmd/dqstudio")
	// One platform, so that the file is the same wherever it is made.
	list.Env, list.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=1"), os.Stderr
	listed, err := list.Output()
	if err != nil {
		return err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := all.addModule(module, folder); err != nil {
			return err
		}
	}
	return nil
}

func (all *notices) addModule(module, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !noticeFile.MatchString(e.Name()) })
	if len(entries) == 0 {
		return fmt.Errorf("%s has no licence", module)
	}
	for _, entry := range entries {
		if err := all.add(module, filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (all *notices) add(work, file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text := strings.Join(strings.Fields(string(content)), " ")
	same := slices.IndexFunc(*all, func(n notice) bool { return strings.Join(strings.Fields(n.text), " ") == text })
	if same >= 0 {
		(*all)[same].works = append((*all)[same].works, work)
	} else {
		*all = append(*all, notice{strings.Trim(strings.ReplaceAll(string(content), "\r", ""), "\n"), []string{work}})
	}
	return nil
}
