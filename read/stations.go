package read

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/stations"
	"github.com/throng/throng/read/internal/table"
)

// The search for a list of stations that was not named stays quick.
const (
	maxFoundBytes = 32 << 20
	// Among more files than this, only those that are named as such lists are looked at.
	maxSearchedFiles = 20
)

type search func() []*stations.Key

// stationSearch is what a reader knows of the lists of stations.
type stationSearch struct {
	// beside has a search for each folder or archive around the member that is being read, the innermost last.
	beside  []search
	current string
	mayWait bool // it can be read again after the others
	given   []*stations.Key
	used    map[string]bool // the files that placed some rows
	// listing says that this reader reads such lists itself, each station as a post with its cells for a text.
	listing bool
}

// prepareStations reads the list that the options name, if any.
func (r *reader) prepareStations(ctx context.Context) error {
	r.used, r.request.Stations = map[string]bool{}, r.stationKeys
	if r.options.Stations == "" {
		return nil
	}
	r.request.Named[columns.Lat], r.request.Named[columns.Lon] = "", "" // they are the list's
	keys, err := r.readLists(func(lists *reader) error { return lists.readPaths(ctx, []string{r.options.Stations}) })
	r.given = keys
	return err
}

// stationKeys returns the keys of the given list, or else of the lists nearest to the member that is being read.
func (r *reader) stationKeys() []*stations.Key {
	if r.given != nil {
		return r.given
	}
	for _, find := range slices.Backward(r.beside) {
		keys := slices.DeleteFunc(slices.Clone(find()), func(k *stations.Key) bool { return k.File == r.current })
		near := slices.DeleteFunc(slices.Clone(keys), func(k *stations.Key) bool { return filepath.Dir(k.File) != filepath.Dir(r.current) })
		if len(near) > 0 {
			return near
		} else if len(keys) > 0 {
			return keys
		}
	}
	return nil
}

// searchAmong returns a search for lists, which is made once, and only if some rows need it.
func (r *reader) searchAmong(list func() []member) search {
	return sync.OnceValue(func() (keys []*stations.Key) {
		members := list()
		for _, m := range members {
			if m.size >= 0 && m.size <= maxFoundBytes && (len(members) <= maxSearchedFiles || m.hintsAtStations()) {
				found, _ := r.readLists(m.read) // what cannot be read is no list
				keys = append(keys, found...)
			}
		}
		return keys
	})
}

func (m member) hintsAtStations() bool {
	name := filepath.Base(m.name)
	return stations.Hints(name[strings.LastIndex(name, sheetMark)+1:])
}

// listLast moves the likeliest list of stations to the end. If it has dates, it looks like posts
// until the others have shown that they need it.
func listLast(members []member) []member {
	last := -1
	for i, m := range members {
		if m.hintsAtStations() && (last < 0 || m.size <= members[last].size) {
			last = i
		}
	}
	if last < 0 {
		return members
	}
	return slices.Concat(members[:last], members[last+1:], members[last:last+1])
}

// withNeighbours adds the other files of a folder to the inputs, but for archives, which hold other data's stations.
func withNeighbours(ctx context.Context, inputs []member, folder string) []member {
	members := slices.Clone(inputs)
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed has none
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		given := slices.ContainsFunc(inputs, func(m member) bool { return filepath.Clean(m.name) == name })
		if given || !isDataName(entry.Name()) || isHidden(entry.Name()) || strings.EqualFold(filepath.Ext(name), ".zip") {
			continue
		}
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			members = append(members, member{name, info.Size(), func(r *reader) error { return r.readFile(ctx, name, info.Size()) }})
		}
	}
	return members
}

// readLists runs a reading with a reader of lists, and returns their keys.
func (r *reader) readLists(read func(lists *reader) error) (keys []*stations.Key, err error) {
	o := r.options
	lists, _ := newReader(Options{Columns: Columns{Lat: o.Columns.Lat, Lon: o.Columns.Lon}, Encoding: o.Encoding, CRS: o.CRS, Stations: o.Stations}) // they are checked
	lists.listing, lists.request.ListsStations = true, true
	if err := read(lists); err != nil {
		return nil, err
	}
	lists.checkFaults()
	if len(lists.questions) > 0 {
		return nil, lists.questions
	}
	var names []string
	for _, file := range lists.Files {
		list := lists.listOf(file)
		names = append(names, list.Columns...)
		keys = append(keys, slices.DeleteFunc(list.Keys(), func(k *stations.Key) bool { return o.StationKey != "" && !strings.EqualFold(k.Name, o.StationKey) })...)
	}
	switch {
	case len(keys) > 0:
		return keys, nil
	case o.StationKey != "":
		return nil, advice.Questions{advice.Note{File: o.Stations, Cause: "there is no column " + scalar.Quote(o.StationKey) + " among " + scalar.QuoteAll(names)}.
			With("name another with", advice.StationKey.Is(""))}
	}
	return nil, inFile(o.Stations, 0, table.Errorf(ErrNoRows, "no row has both a place and an id or a name"))
}

func (r *reader) listOf(file *File) *stations.List {
	list := &stations.List{File: file.Name, Trust: r.trustIn(file.Name)}
	for _, key := range file.keys {
		list.Columns = append(list.Columns, key.Name)
	}
	for i := file.start; i < file.end && len(file.keys) > 0; i++ {
		cells := strings.Split(string(r.Posts.Text.At(i)), convert.KeySeparator)[:len(file.keys)]
		list.Stations = append(list.Stations, stations.Station{Lat: r.Posts.Lat[i], Lon: r.Posts.Lon[i], Line: r.lineOf(int32(i)), Cells: cells})
	}
	return list
}

func (r *reader) trustIn(file string) stations.Trust {
	switch {
	case r.options.Stations != "":
		return stations.Given
	case member{name: file}.hintsAtStations():
		return stations.Hinted
	}
	return stations.Nearby
}

// noteStations tells where a table's places came from, and which stations have none.
func (r *reader) noteStations(file *File, key *stations.Key) {
	if !r.used[key.File] && key.Trust != stations.Given {
		r.note(advice.Notef("the rows have no coordinates, and were placed by the %s in %s", scalar.Quote(key.Name), key.File).With("for another file, give", advice.Stations.Is("")))
	}
	r.used[key.File], file.Columns["stations"] = true, key.Name+" in "+key.File
	if file.skipped[post.UnknownStation] > 0 {
		more := map[bool]string{true: " and perhaps others"}[len(file.unknown) == convert.MaxFirstNames]
		r.note(advice.Notef("rows were skipped since %s has no place for %s%s", key.File, scalar.QuoteAll(file.unknown), more))
	}
}
