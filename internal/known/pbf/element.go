package pbf

// Kind is what an element is.
type Kind uint8

// The kinds of element.
const (
	Node Kind = 1 << iota
	Way
	Relation
)

// Element is a node, a way or a relation.
type Element struct {
	ID   int64
	Tags []Tag
	// Location is a node's.
	Location Location
	// Nodes are a way's. So are Locations, which a file has for all of the nodes or for none.
	Nodes     []int64
	Locations []Location
	// Members are a relation's.
	Members []Member
}

// Tag is a key and its value, in UTF-8.
type Tag struct{ Key, Value []byte }

// Member is an element's part in a relation.
type Member struct {
	Kind Kind
	ID   int64
	Role []byte
}

// Location is a place in degrees. One that is not known lies off the Earth.
type Location struct{ Lat, Lon float64 }

// Known reports whether the location is on the Earth.
func (l Location) Known() bool { return max(l.Lat, -l.Lat) <= 90 && max(l.Lon, -l.Lon) <= 180 }

// Tag returns the value of a key, or "".
func (e *Element) Tag(key string) string {
	for _, tag := range e.Tags {
		if string(tag.Key) == key {
			return string(tag.Value)
		}
	}
	return ""
}
