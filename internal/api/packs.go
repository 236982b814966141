package api

// PackLine is a line of the answer that gives a span's posts as they are stored.
type PackLine struct {
	Pack  []byte `json:"pack,omitempty" doc:"Posts, as in application/vnd.throng.posts, with keyed ids and authors"`
	Last  bool   `json:"last,omitempty" doc:"Without a line that has this, the answer was cut short"`
	Holes []Hole `json:"holes,omitempty" doc:"In the last line: the records that have expired or been lost"`
}

// Hashes are hashes of ids or authors.
type Hashes struct {
	Hashes []byte `json:"hashes" doc:"Eight bytes each, little-endian"`
}
