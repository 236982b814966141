package jsonrows

import "github.com/throng/throng/read/internal/columns"

var instagram = platform{
	name: "Instagram", complete: true, unless: ownPlace,
	marks: []string{"created_time", "user.id", "location.latitude filter"},
	paths: map[columns.Field]string{
		columns.Time: "created_time", columns.ID: "id", columns.User: "user.id", columns.Text: "caption.text", columns.Tags: "tags",
		columns.Lat: "location.latitude", columns.Lon: "location.longitude", columns.Venue: "location.name",
	},
}

var instaloader = platform{
	name: "instaloader", complete: true,
	marks: []string{"node.taken_at_timestamp node.date", "node.shortcode node.code"},
	paths: map[columns.Field]string{
		columns.Time: "node.taken_at_timestamp node.date", columns.ID: "node.id", columns.User: "node.owner.id node.owner.username",
		columns.Text: "node.edge_media_to_caption.edges.0.node.text node.caption",
		columns.Lat:  "node.location.lat node.iphone_struct.location.lat", columns.Lon: "node.location.lng node.iphone_struct.location.lng",
		columns.Venue: "node.location.name",
	},
}
