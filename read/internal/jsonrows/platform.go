package jsonrows

import (
	"slices"
	"strings"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/coords"
)

// platforms are tried in order. To add one, describe it in a file of its own and list it here.
var platforms = []platform{geoJSON, arcGIS, twitterArchive, twitterV1, twitterV2, snscrape, instaloader, instagram, flickrPhotos}

// platform is a service's own form of JSON.
type platform struct {
	name string
	// marks are what its records have: of each entry, one of the dotted paths in it.
	marks []string
	// unless has the paths that show a record to have been flattened, and so to be a plain one.
	unless string
	// paths gives for each field the dotted paths to try, in order.
	paths map[columns.Field]string
	// computed holds the fields that take more than a path.
	computed map[columns.Field]getter
	// complete says that it has no columns but those, and that many of its posts have no place.
	complete bool
	// crs, if not nil, returns the coordinate system that a document declares.
	crs func(document []byte) string
	// prefix is what comes before the names of a record's own columns.
	prefix string
}

const ownPlace = "lat latitude"

func (p platform) matches(s *sample) bool {
	has := func(paths string) bool {
		return slices.ContainsFunc(strings.Fields(paths), func(path string) bool { return s.known[path] })
	}
	return !slices.ContainsFunc(p.marks, func(paths string) bool { return !has(paths) }) && !has(p.unless)
}

func (s *sample) adopt(p platform, head []byte) {
	s.Preset, s.Complete, s.Order = map[columns.Field]int{}, p.complete, coords.LonFirst
	if p.prefix != "" {
		s.dropPrefix(p.prefix)
	}
	if p.crs != nil {
		s.CRS = p.crs(head[skipBetween(head, 0):])
	}
	for to := range columns.Fields {
		paths := strings.Fields(p.paths[to])
		if get := p.computed[to]; get != nil {
			s.Preset[to] = s.add(paths[0], get)
		} else if len(paths) > 0 {
			s.Preset[to] = s.add(strings.Join(paths, " or "), dotted(paths...))
		}
	}
}

// dropPrefix gives a feature's properties their own names, so that they are found like any columns.
func (s *sample) dropPrefix(prefix string) {
	for i, name := range s.Names {
		if name == "id" || name == "type" || name == "bbox" {
			s.Names[i] = "feature " + name
		}
		s.Names[i] = strings.TrimPrefix(s.Names[i], prefix)
	}
}

// valueAt returns the text of the value at a path in a document, whose end may be missing.
func valueAt(document []byte, path ...string) string {
	start := startOf(document, path...)
	if start < 0 {
		return ""
	}
	return strings.Trim(string(document[start:max(start, valueEnd(document, start, 0))]), `"`)
}

func startOf(document []byte, path ...string) (start int) {
	for _, name := range path {
		start = member(document, start, func(key string, _ byte) bool { return key == name })
	}
	return start
}
