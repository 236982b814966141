package read

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/table"
)

const stdinName = "standard input"

// lister turns paths into the work of reading them. It leaves out a file that is named twice.
type lister struct {
	*reader
	seen    map[int64][]fs.FileInfo // by size
	list    fs.FileInfo             // of the stations, if they are given
	hasPipe bool
}

func (r *reader) readPaths(ctx context.Context, paths []string) error {
	l := lister{reader: r, seen: map[int64][]fs.FileInfo{}}
	if info, err := os.Stat(r.options.Stations); err == nil && !r.listing {
		l.list = info
	}
	var inputs []member
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return &FileError{File: path, Err: table.Errorf(fs.ErrNotExist, "there is no such file")}
		case err != nil:
			return err
		case !info.IsDir():
			inputs = append(inputs, l.file(ctx, path, info))
		default:
			members, err := l.folder(ctx, path)
			if err != nil {
				return err
			}
			inputs = append(inputs, member{path, -1, func(r *reader) error { return inFile(path, 0, r.readMembers(members)) }})
		}
	}
	if l.hasPipe {
		r.meter.total = 0
	}
	return r.readInputs(ctx, inputs)
}

// readInputs requires posts of each input, unless another takes its stations from it.
func (r *reader) readInputs(ctx context.Context, inputs []member) error {
	failures, searches := map[string]error{}, map[string]search{}
	beside := func(input member) search {
		folder := filepath.Dir(input.name)
		if input.size < 0 { // a pipe or a folder has no neighbours
			folder = ""
		}
		if searches[folder] == nil {
			searches[folder] = r.searchAmong(func() []member { return withNeighbours(ctx, inputs, folder) })
		}
		return searches[folder]
	}
	for input, err := range r.readEach(inputs, beside) {
		if err != nil && (!holdsNoPosts(err) || lacksOnlyPlaces(err)) {
			return err
		}
		failures[input.name] = cmp.Or(failures[input.name], err)
	}
	for _, input := range inputs {
		if err := failures[input.name]; err != nil && !r.used[input.name] {
			return err
		}
	}
	return nil
}

func (l *lister) file(ctx context.Context, path string, info fs.FileInfo) member {
	size, nothing := info.Size(), member{path, -1, func(*reader) error { return nil }}
	if l.list != nil && os.SameFile(info, l.list) && l.given[0].File == l.options.Stations { // and not a part of it
		return nothing
	}
	if slices.ContainsFunc(l.seen[size], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		l.note(advice.Notef("%s was given twice, and read once", path))
		return nothing
	}
	l.seen[size] = append(l.seen[size], info)
	m := member{path, size, func(r *reader) error { return r.readFile(ctx, path, size) }}
	if !info.Mode().IsRegular() || path == "-" {
		m.size = -1
	}
	if !info.Mode().IsRegular() {
		size, l.hasPipe = 0, true
	}
	l.meter.total += size
	return m
}

func (l *lister) folder(ctx context.Context, folder string) (members []member, err error) {
	var names []string
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names = append(names, name)
		case isHidden(name):
			return fs.SkipDir
		}
		return nil
	})
	isData := l.dataAmong(names)
	for _, name := range names {
		if full := filepath.Join(folder, name); isData(name, full) {
			info, err := os.Stat(full)
			if err != nil {
				return nil, err
			}
			members = append(members, l.file(ctx, full, info))
		}
	}
	return members, err
}

// readFile takes a size of 0 for a pipe.
func (r *reader) readFile(ctx context.Context, path string, size int64) (err error) {
	name, file := stdinName, os.Stdin
	if path != "-" {
		name = path
		file, err = os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
	}
	if size == 0 {
		return r.readPipe(ctx, name, file)
	}
	r.meter.startFile(size)
	metered := meteredReader{file, &r.meter}
	s := r.newSource(name, metered)
	s.Whole = io.NewSectionReader(metered, 0, size)
	return r.readSource(ctx, s)
}

// readPipe leaves the reading to a goroutine that can be abandoned, since a read may never return.
func (r *reader) readPipe(ctx context.Context, name string, input io.Reader) error {
	r.meter.startFile(0)
	out, feed := io.Pipe()
	defer out.Close()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(feed, meteredReader{input, &r.meter})
		feed.CloseWithError(err)
	}()
	return r.readSource(ctx, r.newSource(name, out))
}
