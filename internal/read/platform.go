package read

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

// platform is a service's own form of JSON.
type platform struct {
	name string
	// paths gives for each field the dotted paths to try, in order.
	paths map[field]string
	// computed holds the fields that take more than a path.
	computed map[field]jsonColumn
	complete bool
}

// platform recognises a service by the paths in its records.
func (s *jsonSample) platform() *platform {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return s.known[name] })
	}
	hasOwnPlace := has("lat", "latitude")
	switch {
	case has("geometry.coordinates") && has("geometry.type"):
		return s.geoJSON()
	case has("created_at") && has("id_str") && has("user.id_str", "place.bounding_box.coordinates", "coordinates.coordinates") && !hasOwnPlace:
		return &platform{name: "Twitter v1.1", complete: true, paths: map[field]string{
			fieldTime: "created_at", fieldID: "id_str", fieldUser: "user.id_str user.id",
			fieldText: "extended_tweet.full_text full_text text",
			fieldLat:  "coordinates.coordinates.1 geo.coordinates.0", fieldLon: "coordinates.coordinates.0 geo.coordinates.1",
			fieldBox: "place.bounding_box.coordinates",
		}}
	case has("created_at") && has("geo.place_id", "geo.coordinates.coordinates", "edit_history_tweet_ids", "conversation_id") && !hasOwnPlace:
		return &platform{name: "Twitter v2", complete: true, computed: map[field]jsonColumn{fieldBox: tweetBox}, paths: map[field]string{
			fieldTime: "created_at", fieldID: "id", fieldUser: "author_id", fieldText: "note_tweet.text text",
			fieldLat: "geo.coordinates.coordinates.1", fieldLon: "geo.coordinates.coordinates.0", fieldBox: "geo.place_id",
		}}
	case has("created_time") && has("user.id") && has("location.latitude", "filter") && !hasOwnPlace:
		return &platform{name: "Instagram", complete: true, paths: map[field]string{
			fieldTime: "created_time", fieldID: "id", fieldUser: "user.id", fieldText: "caption.text", fieldTags: "tags",
			fieldLat: "location.latitude", fieldLon: "location.longitude",
		}}
	case has("datetaken") && has("latitude"):
		computed := map[field]jsonColumn{fieldTime: photoTime, fieldCoarse: photoIsCoarse}
		return &platform{name: "Flickr", complete: true, computed: computed, paths: map[field]string{
			fieldTime: "datetaken", fieldID: "id", fieldUser: "owner", fieldText: "title", fieldTags: "tags",
			fieldLat: "latitude", fieldLon: "longitude", fieldCoarse: "accuracy",
		}}
	}
	return nil
}

// geoJSON gives a feature's properties their own names, so that they are found like any columns.
func (s *jsonSample) geoJSON() *platform {
	for i, name := range s.names {
		if name == "id" || name == "type" || name == "bbox" {
			s.names[i] = "feature " + name
		}
		s.names[i] = strings.TrimPrefix(s.names[i], "properties.")
	}
	return &platform{name: "GeoJSON", paths: map[field]string{fieldPoint: "geometry.coordinates"}}
}

func (s *jsonSample) adopt(p *platform) {
	s.preset, s.complete = map[field]int{}, p.complete
	for to := range fields {
		paths := strings.Fields(p.paths[to])
		if column := p.computed[to]; column != nil {
			s.preset[to] = s.add(paths[0], column)
		} else if len(paths) > 0 {
			s.preset[to] = s.add(strings.Join(paths, " or "), dotted(paths...))
		}
	}
}

// pageOf reads the places that a page of Twitter v2 lists beside its tweets.
func pageOf(parser *fastjson.Parser, text []byte) (p page) {
	named := func(name string) func(string, byte) bool {
		return func(key string, _ byte) bool { return key == name }
	}
	start := member(text, member(text, 0, named("includes")), named("places"))
	if start < 0 {
		return p
	}
	places, _ := appendItems(nil, text, start)
	p.boxes = make(map[string][]byte, len(places))
	for _, at := range places {
		if place, _ := parseRecord(parser, text[at.from:at.to]); place.Exists("geo", "bbox") {
			p.boxes[string(place.GetStringBytes("id"))] = place.Get("geo", "bbox").MarshalTo(nil)
		}
	}
	return p
}

func tweetBox(dst []byte, tweet *fastjson.Value, p *page) []byte {
	if box := tweet.Get("geo", "geo", "bbox"); box != nil { // as twarc flattens it
		return box.MarshalTo(dst)
	}
	return append(dst, p.boxes[string(tweet.GetStringBytes("geo", "place_id"))]...)
}

// photoNumber reads a number of Flickr's, which may come as a string.
func photoNumber(photo *fastjson.Value, key string) int {
	if n, ok := wholeNumber(photo.GetStringBytes(key)); ok {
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
	const finestCoarse = 12 // on a scale where 11 is a city and 16 a street
	if accuracy := photoNumber(photo, "accuracy"); accuracy > 0 && accuracy <= finestCoarse {
		return append(dst, '1')
	}
	return dst
}
