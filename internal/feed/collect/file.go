package collect

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// File is a sink that appends JSON Lines to a file that only its owner can read.
// It opens the file for each page, so the file can be moved away between them.
type File struct{ path string }

// NewFile returns the sink for the cursor's collection. It does not add to a file that something else began.
func NewFile(path string, cursor *Cursor) (*File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	} else if err == nil && info.Size() > 0 && cursor.IsNew() {
		return nil, fmt.Errorf("%s exists but has no cursor at %s; choose another name", path, cursor.store)
	}
	f := &File{path: path}
	return f, f.append(nil)
}

// Store appends the posts.
func (f *File) Store(_ context.Context, batch Batch) (refused map[string]int, err error) {
	lines, err := jsonLines(batch.Posts)
	if err == nil && len(lines) > 0 {
		err = f.append(lines)
	}
	return nil, err
}

func (f *File) append(lines []byte) (err error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	end, err := endOfWholeLines(file)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(0o600), file.Truncate(end)); err != nil {
		return err
	}
	if _, err := file.WriteAt(lines, end); err != nil {
		return errors.Join(err, file.Truncate(end))
	}
	return file.Sync()
}

// endOfWholeLines leaves out a line that a crash cut short. The cursor had not passed it, so it comes again.
func endOfWholeLines(file *os.File) (int64, error) {
	end, err := file.Seek(0, io.SeekEnd)
	for block := make([]byte, 4096); err == nil && end > 0; {
		block = block[:min(int64(len(block)), end)]
		end -= int64(len(block))
		_, err = file.ReadAt(block, end)
		if err == nil {
			if at := bytes.LastIndexByte(block, '\n'); at >= 0 {
				return end + int64(at) + 1, nil
			}
		}
	}
	return end, err
}

func jsonLines(posts []Post) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, p := range posts {
		if err := encoder.Encode(p); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}
