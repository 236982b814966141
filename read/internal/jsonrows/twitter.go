package jsonrows

import (
	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/columns"
)

var twitterV1 = platform{
	name: "Twitter v1.1", complete: true, unless: ownPlace,
	marks: []string{"created_at", "id_str", "user.id_str place.bounding_box.coordinates coordinates.coordinates"},
	paths: map[columns.Field]string{
		columns.Time: "created_at", columns.ID: "id_str", columns.User: "user.id_str user.id",
		columns.Text: "extended_tweet.full_text full_text text",
		columns.Lat:  "coordinates.coordinates.1 geo.coordinates.0", columns.Lon: "coordinates.coordinates.0 geo.coordinates.1",
		columns.Box: "place.bounding_box.coordinates",
	},
}

var twitterV2 = platform{
	name: "Twitter v2", complete: true, unless: ownPlace,
	marks: []string{"created_at", "geo.place_id geo.coordinates.coordinates edit_history_tweet_ids conversation_id"},
	paths: map[columns.Field]string{
		columns.Time: "created_at", columns.ID: "id", columns.User: "author_id", columns.Text: "note_tweet.text text",
		columns.Lat: "geo.coordinates.coordinates.1", columns.Lon: "geo.coordinates.coordinates.0", columns.Box: "geo.place_id",
	},
	computed: map[columns.Field]getter{columns.Box: tweetBox},
}

// twitterArchive is the tweets.js of one account, whose folder stands for its author.
var twitterArchive = platform{
	name: "Twitter archive", complete: true, unless: "tweet.user.id_str",
	marks: []string{"tweet.created_at", "tweet.id_str", "tweet.full_text"},
	paths: map[columns.Field]string{
		columns.Time: "tweet.created_at", columns.ID: "tweet.id_str", columns.Text: "tweet.full_text", columns.User: "folder",
		columns.Lat: "tweet.coordinates.coordinates.1 tweet.geo.coordinates.0", columns.Lon: "tweet.coordinates.coordinates.0 tweet.geo.coordinates.1",
	},
	computed: map[columns.Field]getter{columns.User: func(dst []byte, _ *fastjson.Value, p *page) []byte { return append(dst, p.folder...) }},
}

var snscrape = platform{
	name: "snscrape", complete: true, unless: ownPlace,
	marks: []string{"date", "rawContent renderedContent", "user.id user.username"},
	paths: map[columns.Field]string{
		columns.Time: "date", columns.ID: "id", columns.User: "user.id user.username", columns.Text: "rawContent content", columns.Tags: "hashtags",
		columns.Lat: "coordinates.latitude", columns.Lon: "coordinates.longitude",
		columns.Enclosure: "place.fullName", columns.EnclosureKind: "place.type",
	},
}

// placesOf returns the boxes of the places that a page of Twitter v2 lists beside its tweets.
func placesOf(parser *fastjson.Parser, text []byte) map[string][]byte {
	start := startOf(text, "includes", "places")
	if start < 0 {
		return nil
	}
	places, _ := appendItems(nil, text, start)
	boxes := make(map[string][]byte, len(places))
	for _, at := range places {
		if place, _ := parseRecord(parser, text[at.From:at.To]); place.Exists("geo", "bbox") {
			boxes[string(place.GetStringBytes("id"))] = place.Get("geo", "bbox").MarshalTo(nil)
		}
	}
	return boxes
}

func tweetBox(dst []byte, tweet *fastjson.Value, p *page) []byte {
	if box := tweet.Get("geo", "geo", "bbox"); box != nil { // as twarc flattens it
		return box.MarshalTo(dst)
	}
	return append(dst, p.boxes[string(tweet.GetStringBytes("geo", "place_id"))]...)
}
