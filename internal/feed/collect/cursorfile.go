package collect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// OpenCursor locks and reads the cursor in a file, or starts one for the source.
func OpenCursor(path string, source Source) (*Cursor, error) {
	file := cursorFile{path, flock.New(path + ".lock")}
	if locked, err := file.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another collector is using %s", path)
	}
	return NewCursor(file, source)
}

type cursorFile struct {
	path string
	lock *flock.Flock
}

func (f cursorFile) Load() ([]byte, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (f cursorFile) Save(data []byte) error {
	draft, err := os.OpenFile(f.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.path)
}

func (f cursorFile) Close() error { return f.lock.Unlock() }

func (f cursorFile) String() string { return f.path }
