package studio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// MaxUploadBytes bounds one uploaded data file.
const MaxUploadBytes = 1 << 30

var notInTableName = regexp.MustCompile(`[^\pL\pN]+`)

// AcceptsUploads reports whether this studio has somewhere to keep uploaded files.
func (t *Tables) AcceptsUploads() bool { return t.uploadDir != "" }

// Upload makes a file a table in the caller's own schema. It replaces their upload of the same name.
func (t *Tables) Upload(ctx context.Context, caller rules.Caller, filename string, content io.Reader) (rules.TableName, error) {
	home, extension := caller.Uploads(), strings.ToLower(path.Ext(filename))
	stem := strings.Trim(notInTableName.ReplaceAllString(strings.ToLower(rules.Legible(strings.TrimSuffix(filename, path.Ext(filename)))), "_"), "_")
	name := rules.TableName{Catalog: home.Catalog, Schema: home.Schema, Table: stem}
	if err := caller.Require(rules.MayAuthor, home); err != nil {
		return name, err
	}
	switch {
	case !t.AcceptsUploads():
		return name, rules.Errorf(rules.ErrInvalid, "This studio takes no uploads.")
	case !warehouse.Readable("table" + extension):
		return name, rules.InvalidField("file", "Choose a .csv, .tsv, .parquet, .json or .xlsx file. An older .xls workbook has to be saved as .xlsx first.")
	case stem == "" || len(stem) > 200:
		return name, rules.InvalidField("file", "The file's name becomes the table's, so it needs 1 to 200 letters or digits.")
	}
	received, err := t.receive(content)
	if err != nil {
		return name, err
	}
	defer os.Remove(received)
	folder := filepath.Join(t.uploadDir, name.Schema)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return name, err
	}
	if err := t.mayReplace(ctx, name, received, extension); err != nil {
		return name, err
	}
	err = t.changeSettings(ctx, caller, []rules.TableName{name}, func(settings *rules.TableSettings) (string, error) {
		settings.Reading = rules.ReadOptions{} // what suited the last file could misread this one
		return fmt.Sprintf("Uploaded %q as %s", filename, name), nil
	})
	if err != nil {
		return name, err
	}
	if err := os.Rename(received, filepath.Join(folder, stem+extension)); err != nil {
		return name, err
	}
	return name, t.removeFiles(name, extension)
}

// mayReplace refuses a file that cannot be read in place of an upload that can. A first upload is
// kept either way, since the way that it is read can still be changed.
func (t *Tables) mayReplace(ctx context.Context, name rules.TableName, received, extension string) error {
	if _, err := t.open(ctx, name); err != nil {
		return ctx.Err()
	}
	trial := name
	trial.Table += "_" + rules.NewID()
	link := filepath.Join(t.uploadDir, trial.Schema, trial.Table+extension)
	if err := os.Link(received, link); err != nil {
		return err
	}
	defer os.Remove(link)
	_, err := t.open(ctx, trial)
	if errors.Is(err, rules.ErrInvalid) {
		return rules.InvalidField("file", "Your earlier upload is kept, because this file cannot be read: %s", strings.ReplaceAll(err.Error(), trial.Table, name.Table))
	}
	return err
}

const receivingPrefix = ".receiving-"

// removeAbandoned deletes what a process was receiving when it died. A sender may pause only for seconds.
func (t *Tables) removeAbandoned() {
	files, _ := os.ReadDir(t.uploadDir) // the upload itself reports a folder that cannot be used
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), receivingPrefix) && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(t.uploadDir, file.Name()))
		}
	}
}

// receive writes content, durably, to a hidden file that no listing shows.
func (t *Tables) receive(content io.Reader) (string, error) {
	t.removeAbandoned()
	file, err := os.CreateTemp(t.uploadDir, receivingPrefix)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(file, io.LimitReader(content, MaxUploadBytes+1))
	if size > MaxUploadBytes {
		err = rules.Errorf(rules.ErrTooLarge, "An upload may hold at most %d GiB. Put larger files in the folder that the studio serves.", MaxUploadBytes>>30)
	} else if size == 0 && err == nil {
		err = rules.InvalidField("file", "The file is empty.")
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(file.Name())
	}
	return file.Name(), err
}

// MayDeleteUpload reports whether a table is an upload of the caller's own or, for an admin, anyone's.
func (t *Tables) MayDeleteUpload(caller rules.Caller, name rules.TableName) bool {
	return t.AcceptsUploads() && strings.EqualFold(name.Catalog, rules.UploadCatalog) &&
		(caller.Uploads().Covers(name.Scope()) || caller.Can(rules.MayAdminister, everywhere))
}

// DeleteUpload removes an uploaded file. Its rules stay, flagged.
func (t *Tables) DeleteUpload(ctx context.Context, caller rules.Caller, name rules.TableName) error {
	if !t.MayDeleteUpload(caller, name) {
		return rules.Errorf(rules.ErrForbidden, "Only uploads can be deleted, by whoever made them or an admin.")
	}
	if err := t.mustExist(ctx, name); errors.Is(err, rules.ErrNotFound) {
		return err
	}
	err := t.changeSettings(ctx, caller, []rules.TableName{name}, func(*rules.TableSettings) (string, error) {
		return "Deleted the upload " + name.String(), nil
	})
	if err != nil {
		return err
	}
	return t.removeFiles(name, "")
}

// removeFiles deletes an uploaded table's files, but for the one with the given extension.
func (t *Tables) removeFiles(name rules.TableName, keptExtension string) error {
	root, err := os.OpenRoot(t.uploadDir)
	if err != nil {
		return err
	}
	defer root.Close()
	engine, _ := t.engine(name)     // an upload's catalog is always served
	defer t.listings.Delete(engine) // so that the next page shows the change
	schema := strings.ToLower(name.Schema)
	files, err := fs.ReadDir(root.FS(), schema)
	if err != nil {
		return rules.Errorf(rules.ErrNotFound, "There is no upload %s.", name)
	}
	for _, file := range files {
		if extension := path.Ext(file.Name()); extension != keptExtension && strings.EqualFold(file.Name(), name.Table+extension) {
			err = errors.Join(err, root.Remove(path.Join(schema, file.Name())))
		}
	}
	return err
}
