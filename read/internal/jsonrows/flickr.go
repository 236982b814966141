package jsonrows

import (
	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
)

var flickr = platform{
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
	if CoarseOnFlickr(photoNumber(photo, "accuracy")) {
		return append(dst, '1')
	}
	return dst
}

// CoarseOnFlickr reports whether a photo's accuracy is too low to say where in a city it was taken.
func CoarseOnFlickr(accuracy int) bool {
	const district = 12 // on a scale where 1 is the world, 11 a city and 16 a street
	return accuracy > 0 && accuracy <= district
}
