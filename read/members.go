package read

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/errorpage"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
	"github.com/throng/throng/read/internal/xlsx"
)

// member is a file in a folder or an archive, or a sheet of a workbook.
type member struct {
	name string // as it is shown
	size int64  // -1 if it can be read only once
	read func(*reader) error
}

// sheetMark stands between the names of a workbook and its sheet.
const sheetMark = ", sheet "

// errWait puts off a table with no sure column of times, since another may turn out to take its stations from it.
var errWait = errors.New("it is read after the others")

// readEach reads the members, but for lists of stations that are in use, and yields how each went.
func (r *reader) readEach(members []member, beside func(member) search) iter.Seq2[member, error] {
	return func(yield func(member, error) bool) {
		for i, queue := 0, listLast(members); i < len(queue); i++ {
			m := queue[i]
			if r.used[m.name] {
				continue
			}
			r.current, r.mayWait, r.beside = m.name, i < len(members)-1 && m.size >= 0, append(r.beside, beside(m))
			err := m.read(r)
			r.beside = r.beside[:len(r.beside)-1]
			if errors.Is(err, errWait) {
				queue = append(queue, m)
			} else if !yield(m, err) {
				return
			}
		}
	}
}

// readMembers passes over the members that hold no posts, unless none does.
func (r *reader) readMembers(members []member) error {
	var first error
	found := false
	beside := r.searchAmong(func() []member { return members })
	if r.listing && slices.ContainsFunc(members, member.hintsAtStations) { // GTFS has shapes beside its stops
		members = slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.hintsAtStations() })
	}
	for m, err := range r.readEach(members, func(member) search { return beside }) {
		switch {
		case err == nil:
			found = true
		case !holdsNoPosts(err):
			return err
		case errors.Is(err, ErrEmpty):
			first = cmp.Or(first, err)
		case errors.As(err, new(*errorpage.Error)): // rows may be missing for it
			r.note(advice.Notef("%v", err))
			first = err
		default:
			r.passedOver, r.unplaced = append(r.passedOver, m.name), r.unplaced || lacksOnlyPlaces(err)
			if first == nil || errors.Is(first, ErrEmpty) || errors.Is(err, ErrFormat) || lacksOnlyPlaces(err) && !errors.Is(first, ErrFormat) {
				first = err
			}
		}
	}
	switch {
	case found:
		return nil
	case first == nil:
		return table.Errorf(ErrFormat, "it has no file of a kind that can be read (%s)", strings.Join(dataFiles, " "))
	}
	return first
}

// dataAmong returns the test for whether one of the files of a folder or an archive is to be
// read, which notes those that are not.
func (r *reader) dataAmong(names []string) func(name, shown string) bool {
	// Beside their parts, Spark and Hive keep logs and unfinished copies under names that start with '_'.
	hasParts := slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(path.Base(name), "part") })
	return func(name, shown string) bool {
		if isHidden(name) {
			return false
		}
		if !isDataName(name) || hasParts && strings.Contains("/"+name, "/_") {
			r.passedOver = append(r.passedOver, shown)
			return false
		}
		return true
	}
}

func isDataName(name string) bool {
	return slices.ContainsFunc(dataFiles, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(path.Base(name))) // the patterns are sound
		return matches
	})
}

// isHidden recognises what systems and programs leave beside data: .DS_Store, __MACOSX, _SUCCESS, ~$book.xlsx.
func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return len(part) > 2 && (part[0] == '.' || part == "__MACOSX" || part == "_SUCCESS" || strings.HasPrefix(part, "~$"))
	})
}

func (r *reader) readZip(ctx context.Context, s source) error {
	if err := s.Hold(); err != nil {
		return err
	}
	archive, err := zip.NewReader(s.Whole, s.Whole.Size())
	if archive == nil { // a member's odd path is an error too, but nothing is unpacked to disk
		return table.Errorf(ErrDamaged, "the zip archive is truncated or damaged (%v)", err)
	}
	if xlsx.Matches(archive) {
		return r.readWorkbook(ctx, s, archive)
	}
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	var members []member
	isData := r.dataAmong(names)
	for _, file := range archive.File {
		name := s.Name + "/" + strings.Trim(scalar.Quote(file.Name), `"`)
		if !file.FileInfo().IsDir() && (len(names) == 1 || isData(file.Name, name)) {
			members = append(members, member{name, int64(file.UncompressedSize64), func(r *reader) error { return inFile(name, 0, r.readZipped(ctx, s, name, file)) }})
		}
	}
	return r.readMembers(members)
}

func (r *reader) readZipped(ctx context.Context, archive source, name string, file *zip.File) error {
	if file.Flags&1 != 0 {
		return errors.New("it has a password; unpack it first")
	}
	unpacked, err := file.Open()
	if err != nil {
		return err
	}
	defer unpacked.Close()
	return r.readSource(ctx, archive.inside(name, unpacked))
}

func (r *reader) readWorkbook(ctx context.Context, s source, archive *zip.Reader) error {
	book, err := xlsx.Open(ctx, &s.Source, archive)
	if err != nil {
		return err
	}
	defer book.Close()
	var members []member
	for _, sheet := range book.Sheets() {
		name := s.Name
		if len(book.Sheets()) > 1 {
			name += sheetMark + strings.Trim(scalar.Quote(sheet), `"`)
		}
		members = append(members, member{name, 0, func(r *reader) error {
			t, err := book.Table(sheet, r.request)
			if err != nil {
				return inFile(name, 0, err)
			}
			return r.readTable(ctx, name, t)
		}})
	}
	return r.readMembers(members)
}
