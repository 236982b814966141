package jsonrows

import (
	"strings"

	"github.com/valyala/fastjson"
)

// getter appends the cell of a record to dst.
type getter func(dst []byte, record *fastjson.Value, page *page) []byte

// page is what the records of one page share.
type page struct {
	boxes  map[string][]byte // Twitter's places, by id
	folder string
}

// at returns the column that has the first of the paths to be present.
func at(paths ...[]string) getter {
	return func(dst []byte, record *fastjson.Value, _ *page) []byte {
		for _, path := range paths {
			switch value := record.Get(path...); {
			case value == nil || value.Type() == fastjson.TypeNull:
			case value.Type() == fastjson.TypeString:
				return append(dst, value.GetStringBytes()...)
			default:
				return value.MarshalTo(dst)
			}
		}
		return dst
	}
}

// dotted is at for paths written with dots.
func dotted(names ...string) getter {
	paths := make([][]string, len(names))
	for i, name := range names {
		paths[i] = strings.Split(name, ".")
	}
	return at(paths...)
}
