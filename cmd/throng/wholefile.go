package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// writeWhole writes a file whole or not at all: on failure, or if ctx ends, what
// was at path stays. A file that is replaced gains no permission by it. A device
// or a pipe is simply written to.
func writeWhole(ctx context.Context, path string, mode fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		return cannotWrite(path, cmp.Or(write(device), device.Close()))
	}
	if err == nil {
		mode &= old.Mode().Perm()
	}
	draft, target, err := createDraft(path, mode)
	if err != nil {
		return cannotWrite(path, err)
	}
	err = cmp.Or(write(draft), draft.Sync(), draft.Close(), ctx.Err())
	if err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return cannotWrite(path, err)
}

// checkWritable tells in advance whether writeWhole can make a file at path.
func checkWritable(path string) error {
	if old, err := os.Stat(path); err == nil && old.IsDir() {
		return fmt.Errorf("cannot write %s: it is a directory", path)
	} else if err == nil && !old.Mode().IsRegular() {
		return nil
	}
	draft, _, err := createDraft(path, 0o600)
	if err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, cmp.Or(draft.Close(), os.Remove(draft.Name())))
}

// createDraft makes a new file beside the target, which is path or what path links to.
func createDraft(path string, mode fs.FileMode) (draft *os.File, target string, err error) {
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	name := filepath.Join(filepath.Dir(target), ".throng-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return draft, target, err
}

// cannotWrite names the user's path in place of the draft's.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
