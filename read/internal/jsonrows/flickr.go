package jsonrows

import (
	"github.com/valyala/fastjson"

	"github.com/throng/throng/internal/base/flickr"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
)

var flickrPhotos = platform{
	name: "Flickr", complete: true, marks: []string{"datetaken", "latitude"},
	paths: map[columns.Field]string{
		columns.Time: "datetaken", columns.ID: "id", columns.User: "owner", columns.Text: "title", columns.Tags: "tags",
		columns.Lat: "latitude", columns.Lon: "longitude", columns.Coarse: "accuracy",
	},
	computed: map[columns.Field]getter{columns.Time: photoTime, columns.Coarse: photoIsCoarse},
}

// photoNumber reads a number of Flickr's, which may come as a string.
func photoNumber(photo *fastjson.Value, key string) int {
	if n, ok := scalar.Whole(photo.GetStringBytes(key)); ok {
		return int(n)
	}
	return photo.GetInt(key)
}

func photoTime(dst []byte, photo *fastjson.Value, _ *page) []byte {
	if photoNumber(photo, "datetakenunknown") != 0 || photoNumber(photo, "datetakengranularity") != 0 {
		return dst
	}
	return append(dst, photo.GetStringBytes("datetaken")...)
}

func photoIsCoarse(dst []byte, photo *fastjson.Value, _ *page) []byte {
	if flickr.IsCoarse(photoNumber(photo, "accuracy")) {
		return append(dst, '1')
	}
	return dst
}
