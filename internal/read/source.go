package read

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

const (
	stdinName = "standard input"
	// dataExtensions are those of the files that are read from a folder or an archive.
	dataExtensions = ".csv .tsv .tab .txt .psv .json .jsonl .ndjson .geojson .geojsonl .parquet .geoparquet .xlsx .gz .zst .bz2 .zip"
	magicBytes     = 512
)

// input is a file to read. The size of a pipe is 0.
type input struct {
	path string
	size int64
}

// listInputs opens folders, and leaves out a file that is named twice.
func (r *reader) listInputs(paths []string) (inputs []input, err error) {
	seen := map[int64][]fs.FileInfo{}
	add := func(path string, info fs.FileInfo) {
		if slices.ContainsFunc(seen[info.Size()], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			r.note("%s was given twice, and read once", path)
			return
		}
		seen[info.Size()] = append(seen[info.Size()], info)
		inputs = append(inputs, input{path: path, size: int64(sizeIf(info.Mode().IsRegular(), int(info.Size())))})
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: there is no such file", path)
		case err != nil:
			return nil, err
		case !info.IsDir():
			add(path, info)
		default:
			if err := r.walk(path, add); err != nil {
				return nil, err
			}
		}
	}
	return inputs, nil
}

func (r *reader) walk(folder string, add func(string, fs.FileInfo)) error {
	found := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch full := filepath.Join(folder, name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && isHidden(name):
			return fs.SkipDir
		case !entry.IsDir() && r.isData(name, full):
			info, err := os.Stat(full)
			if err != nil {
				return err
			}
			found++
			add(full, info)
		}
		return nil
	})
	if err == nil && found == 0 {
		err = fmt.Errorf("%s: the folder has no file of a kind that can be read (%s)", folder, dataExtensions)
	}
	return err
}

// isHidden recognises what systems and programs leave beside data: .DS_Store, __MACOSX, _SUCCESS, ~$book.xlsx.
func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return len(part) > 2 && (part[0] == '.' || part == "__MACOSX" || part == "_SUCCESS" || strings.HasPrefix(part, "~$"))
	})
}

// isData reports whether a member of a folder or an archive is to be read, and notes one that is not.
func (r *reader) isData(name, shown string) bool {
	if isHidden(name) {
		return false
	}
	base := strings.ToLower(path.Base(name))
	if rankIn(dataExtensions, path.Ext(base)) >= 0 && rankIn("readme.txt license.txt licence.txt", base) < 0 {
		return true
	}
	r.passedOver = append(r.passedOver, shown)
	return false
}

func (r *reader) readInput(ctx context.Context, in input) error {
	r.meter.startFile(in.size)
	name, file := stdinName, os.Stdin
	if in.path != "-" {
		var err error
		if file, err = os.Open(in.path); err != nil {
			return err
		}
		defer file.Close()
		name = in.path
	}
	metered := meteredFile{file, &r.meter}
	if in.size > 0 {
		return r.readStream(ctx, source{name: name, stream: newStream(metered), whole: io.NewSectionReader(metered, 0, in.size)})
	}
	// A read from a pipe may never return, so it is left to a goroutine that can be abandoned.
	out, feed := io.Pipe()
	defer out.Close()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(feed, struct{ io.Reader }{metered})
		feed.CloseWithError(err)
	}()
	return r.readStream(ctx, source{name: name, stream: newStream(out)})
}

// source is a file, or what has been unpacked from one.
type source struct {
	name string
	*stream
	whole     *io.SectionReader // nil if it can only be read in order
	wrappings int
}

// readStream tells the format from the first bytes, whatever the file is called.
func (r *reader) readStream(ctx context.Context, s source) error {
	head := s.peek(magicBytes)
	is := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	var err error
	switch {
	case s.wrappings > MaxWrappings:
		err = fmt.Errorf("archives are nested more than %d deep, the limit", MaxWrappings)
	case is("\x1f\x8b"):
		var unpacked *gzip.Reader
		if unpacked, err = gzip.NewReader(s.stream); err == nil {
			return r.readUnpacked(ctx, s.name, unpacked, s)
		}
	case is("\x28\xb5\x2f\xfd"), is("\x50\x2a\x4d\x18"):
		var unpacked *zstd.Decoder
		if unpacked, err = zstd.NewReader(s.stream, zstd.WithDecoderMaxWindow(128<<20)); err == nil {
			defer unpacked.Close()
			return r.readUnpacked(ctx, s.name, unpacked, s)
		}
	case is("BZh") && len(head) > 4 && head[4] == '1':
		return r.readUnpacked(ctx, s.name, bzip2.NewReader(s.stream), s)
	case is("PK\x03\x04"), is("PK\x05\x06"):
		if err = s.hold(); err == nil {
			return r.readZip(ctx, s)
		}
	case is("PAR1"):
		if err = s.hold(); err == nil {
			return r.readParquet(ctx, s)
		}
	case is("\xd0\xcf\x11\xe0"):
		err = errors.New("this is an .xls workbook, or one with a password; save it as .xlsx or CSV")
	case is("\xfd7zXZ"), is("7z\xbc\xaf"), is("Rar!"), len(head) > 262 && string(head[257:262]) == "ustar":
		err = errors.New("tar, xz, 7z and rar archives are not read; unpack it first")
	default:
		return r.readText(ctx, s.name, s.stream)
	}
	return inFile(s.name, err)
}

func (r *reader) readUnpacked(ctx context.Context, name string, unpacked io.Reader, from source) error {
	return r.readStream(ctx, source{name: name, stream: newStream(expandingReader{unpacked, &r.meter}), wrappings: from.wrappings + 1})
}

// hold makes the source readable in any order.
func (s *source) hold() error {
	if s.whole != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(s.stream, MaxHeldBytes+1))
	switch {
	case err != nil:
		return s.failure()
	case len(data) > MaxHeldBytes:
		return fmt.Errorf("a zip or Parquet file of more than %d GiB must be a file of its own", MaxHeldBytes>>30)
	}
	s.whole = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	return nil
}

func (r *reader) readZip(ctx context.Context, s source) error {
	archive, err := zip.NewReader(s.whole, s.whole.Size())
	if archive == nil { // a member's odd path is an error too, but nothing is unpacked to disk
		return inFile(s.name, fmt.Errorf("the zip archive is truncated or damaged (%w)", err))
	}
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		return r.readWorkbook(ctx, s, archive)
	}
	found := false
	for _, member := range archive.File {
		name := s.name + "/" + strings.Trim(quote(member.Name), `"`)
		if member.FileInfo().IsDir() || len(archive.File) > 1 && !r.isData(member.Name, name) {
			continue
		}
		if member.Flags&1 != 0 {
			return inFile(name, errors.New("it has a password; unpack it first"))
		}
		unpacked, err := member.Open()
		if err != nil {
			return inFile(name, err)
		}
		found = true
		if err := errors.Join(r.readUnpacked(ctx, name, unpacked, s), unpacked.Close()); err != nil {
			return err
		}
	}
	if !found {
		return inFile(s.name, fmt.Errorf("the archive has no file of a kind that can be read (%s)", dataExtensions))
	}
	return nil
}

// readText reads delimited text or JSON.
func (r *reader) readText(ctx context.Context, name string, s *stream) error {
	var t *table
	var err error
	s = s.decoded(r.options.Encoding)
	switch head := s.peek(magicBytes); {
	case bytes.IndexByte(head[:min(len(head), magicBytes/8)], 0) >= 0:
		err = errors.New("this is not CSV, JSON, Parquet or xlsx; if it is UTF-16 text, give --encoding utf-16le")
	case looksLikeJSON(head):
		t, err = openJSON(s, r.options, r.jsonSampleRows)
	default:
		t, err = openDelimited(s, r.options, ",\t;|")
	}
	switch {
	case err == nil:
		return r.readTable(ctx, name, t)
	case s.failure() != nil:
		err = &lineError{bytes.Count(s.ahead, []byte("\n")), s.failure()}
	case errors.Is(err, errNoRows):
		r.Files = append(r.Files, &File{Name: name, Format: "JSON", start: r.Posts.Len(), end: r.Posts.Len()})
		return nil
	}
	return inFile(name, err)
}

// inFile says where an error was met.
func inFile(name string, err error) error {
	var at *lineError
	if errors.As(err, &at) {
		return fmt.Errorf("%s, line %d: %w", name, at.line+1, at.err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	return fmt.Errorf("%s: %w", name, err)
}
