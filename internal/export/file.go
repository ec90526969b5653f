package export

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/databricks/databricks-sdk-go/service/files"

	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// file is a checks file, which holds one set and no history.
type file struct {
	blob interface {
		// read returns nothing for a file that is not there.
		read(context.Context) ([]byte, error)
		replace(context.Context, []byte) error
	}
}

func (f file) Compare(ctx context.Context, list []rules.Rule) (before, after string, err error) {
	held, err := f.checks(ctx)
	return string(held), string(dqx.YAML(list)), err
}

func (f file) Save(ctx context.Context, list []rules.Rule, _ rules.ExportMode) error {
	if _, err := f.checks(ctx); err != nil {
		return err
	}
	return f.blob.replace(ctx, dqx.YAML(list))
}

// checks reads the file, and keeps one that holds anything else from being shown or replaced.
func (f file) checks(ctx context.Context) ([]byte, error) {
	held, err := f.blob.read(ctx)
	if err != nil {
		return nil, err
	}
	if earlier, err := dqx.Parse("checks.yml", held); err != nil || len(earlier) > 0 && earlier[0].Function() == "" {
		return nil, rules.Errorf(rules.ErrInvalid, "The file there is not a checks file, so it was left alone. Move it, or choose another location.")
	}
	return held, nil
}

type localFile struct{ folder, name string }

func (l localFile) read(context.Context) ([]byte, error) {
	opened, err := os.OpenInRoot(l.folder, l.name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fileFault(err)
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, dqx.MaxFileBytes+1))
	return content, fileFault(err)
}

func (l localFile) replace(_ context.Context, content []byte) error {
	if err := os.MkdirAll(l.folder, 0o755); err != nil {
		return fileFault(err)
	}
	root, err := os.OpenRoot(l.folder)
	if err != nil {
		return fileFault(err)
	}
	defer root.Close()
	partial := path.Join(path.Dir(l.name), "."+rules.NewID())
	defer func() { _ = root.Remove(partial) }() // it is gone if all went well
	if err = root.MkdirAll(path.Dir(l.name), 0o755); err == nil {
		err = writeDurably(root, partial, content)
	}
	if err == nil {
		err = root.Rename(partial, l.name)
	}
	return fileFault(err)
}

// writeDurably keeps a power cut from leaving an empty file under the name of a whole one.
func writeDurably(root *os.Root, name string, content []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

func fileFault(err error) error {
	if err == nil {
		return nil
	} else if rules.IsDiskFull(err) {
		return rules.Errorf(rules.ErrUnavailable, "The export folder's disk is full, so the file there is as it was. Export again once an admin has made room.")
	}
	return rules.Errorf(rules.ErrInvalid, "The export folder cannot be used: %v", err)
}

// volumeFile is replaced in one request, and shows only once it is whole.
type volumeFile struct {
	workspace *workspace.Workspace
	path      string
}

func (v volumeFile) read(ctx context.Context) ([]byte, error) {
	as, err := v.workspace.As(ctx)
	if err != nil {
		return nil, err
	}
	found, err := files.NewFiles(as.API).Download(ctx, files.DownloadRequest{FilePath: v.path})
	if err = workspace.Explain(ctx, err); errors.Is(err, rules.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer found.Contents.Close()
	return io.ReadAll(io.LimitReader(found.Contents, dqx.MaxFileBytes+1))
}

func (v volumeFile) replace(ctx context.Context, content []byte) error {
	as, err := v.workspace.As(ctx)
	if err != nil {
		return err
	}
	upload := files.UploadRequest{FilePath: v.path, Contents: rewindable{bytes.NewReader(content)}, Overwrite: true}
	return workspace.Explain(ctx, files.NewFiles(as.API).Upload(ctx, upload))
}

// rewindable lets the SDK send a body again after a 429 or a 503.
type rewindable struct{ *bytes.Reader }

func (rewindable) Close() error { return nil }
