package pbf

import (
	"cmp"

	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of a block.
const (
	stringsField     = 1
	groupField       = 2
	granularityField = 17
	latOffsetField   = 19
	lonOffsetField   = 20
)

// The fields of a group.
const (
	nodeField     = 1
	denseField    = 2
	wayField      = 3
	relationField = 4
)

// The fields of the elements. Each kind has its own use for the last three.
const (
	idField, keysField, valuesField              = 1, 2, 3
	latField, lonField, denseTagsField           = 8, 9, 10
	wayNodesField, wayLatsField, wayLonsField    = 8, 9, 10
	rolesField, memberIDsField, memberKindsField = 8, 9, 10
	lastField                                    = 10
)

var kindOfField = [...]Kind{nodeField: Node, denseField: Node, wayField: Way, relationField: Relation}

// decoder has what one goroutine needs to decode blocks.
type decoder struct {
	strings                           [][]byte
	granularity, latOffset, lonOffset int64
	// numbers are those of the element at hand, by field.
	numbers [lastField + 1][]uint64
	element Element
	err     error
}

// decode visits a block's elements of one kind, and returns all the kinds that it holds.
func (d *decoder) decode(block []byte, wanted Kind, visit func(*Element)) (held Kind, err error) {
	d.element, d.err = Element{}, nil
	groups, err := d.begin(block)
	if err != nil {
		return 0, err
	}
	for _, group := range groups {
		m := message{rest: group}
		for d.err == nil && m.next() {
			if int(m.field) >= len(kindOfField) {
				continue
			}
			held |= kindOfField[m.field]
			if kindOfField[m.field] == wanted {
				d.decodeElements(m.field, m.bytes(), visit)
			}
		}
		if err := cmp.Or(m.err, d.err); err != nil {
			return 0, err
		}
	}
	return held, nil
}

// begin takes in what a block's elements share, which may come after them, and returns its groups.
func (d *decoder) begin(block []byte) (groups [][]byte, err error) {
	const defaultGranularity, stringField = 100, 1
	d.strings, d.granularity, d.latOffset, d.lonOffset = d.strings[:0], defaultGranularity, 0, 0
	m := message{rest: block}
	for m.next() {
		switch m.field {
		case stringsField:
			table := message{rest: m.bytes()}
			for table.next() {
				if table.field == stringField {
					d.strings = append(d.strings, table.bytes())
				}
			}
			m.err = cmp.Or(m.err, table.err)
		case groupField:
			groups = append(groups, m.bytes())
		case granularityField:
			d.granularity = int64(m.number())
		case latOffsetField:
			d.latOffset = int64(m.number())
		case lonOffsetField:
			d.lonOffset = int64(m.number())
		}
	}
	return groups, m.err
}

func (d *decoder) decodeElements(form protowire.Number, encoded []byte, visit func(*Element)) {
	d.readNumbers(encoded)
	if form == denseField {
		d.denseNodes(visit)
		return
	}
	if !d.require(len(d.numbers[idField]) == 1, "an element has no id") {
		return
	}
	d.element.ID = int64(d.numbers[idField][0])
	d.tags()
	switch form {
	case nodeField:
		d.node()
	case wayField:
		d.way()
	case relationField:
		d.relation()
	}
	if d.err == nil {
		visit(&d.element)
	}
}

// readNumbers reads all of an element's fields but its authorship.
func (d *decoder) readNumbers(encoded []byte) {
	for field := range d.numbers {
		d.numbers[field] = d.numbers[field][:0]
	}
	m := message{rest: encoded}
	for m.next() {
		if m.field <= valuesField || m.field >= latField && m.field <= lastField {
			d.numbers[m.field] = m.appendNumbers(d.numbers[m.field])
		}
	}
	d.err = m.err
}

func (d *decoder) require(holds bool, otherwise string) bool {
	if !holds && d.err == nil {
		d.err = damaged("%s", otherwise)
	}
	return d.err == nil
}

func (d *decoder) string(index uint64) []byte {
	if !d.require(index < uint64(len(d.strings)), "a string is not in its block's table") {
		return nil
	}
	return d.strings[index]
}

func (d *decoder) location(lat, lon int64) Location {
	const nanodegrees = 1e9
	return Location{Lat: float64(d.latOffset+d.granularity*lat) / nanodegrees, Lon: float64(d.lonOffset+d.granularity*lon) / nanodegrees}
}

func signed(number uint64) int64 { return protowire.DecodeZigZag(number) }

func (d *decoder) tags() {
	keys, values := d.numbers[keysField], d.numbers[valuesField]
	d.element.Tags = d.element.Tags[:0]
	if !d.require(len(keys) == len(values), "an element's keys and values differ in number") {
		return
	}
	for i, key := range keys {
		d.element.Tags = append(d.element.Tags, Tag{d.string(key), d.string(values[i])})
	}
}

func (d *decoder) node() {
	lat, lon := d.numbers[latField], d.numbers[lonField]
	if d.require(len(lat) == 1 && len(lon) == 1, "a node has no location") {
		d.element.ID = signed(d.numbers[idField][0]) // unlike those of ways and relations
		d.element.Location = d.location(signed(lat[0]), signed(lon[0]))
	}
}

// denseNodes reads columns of differences. The tags are one list, in which a 0 ends each node's.
func (d *decoder) denseNodes(visit func(*Element)) {
	ids, lats, lons, tags := d.numbers[idField], d.numbers[latField], d.numbers[lonField], d.numbers[denseTagsField]
	if !d.require(len(lats) == len(ids) && len(lons) == len(ids), "the columns of some nodes differ in length") {
		return
	}
	var id, lat, lon int64
	for i := range ids {
		id, lat, lon = id+signed(ids[i]), lat+signed(lats[i]), lon+signed(lons[i])
		d.element.ID, d.element.Location, d.element.Tags = id, d.location(lat, lon), d.element.Tags[:0]
		for len(tags) > 1 && tags[0] != 0 {
			d.element.Tags = append(d.element.Tags, Tag{d.string(tags[0]), d.string(tags[1])})
			tags = tags[2:]
		}
		if !d.require(len(tags) == 0 || tags[0] == 0, "a node has a key with no value") {
			return
		}
		tags = tags[min(1, len(tags)):]
		visit(&d.element)
	}
}

func (d *decoder) way() {
	nodes, lats, lons := d.numbers[wayNodesField], d.numbers[wayLatsField], d.numbers[wayLonsField]
	if !d.require(len(lats) == len(lons) && (len(lats) == 0 || len(lats) == len(nodes)), "a way's nodes and locations differ in number") {
		return
	}
	d.element.Nodes, d.element.Locations = d.element.Nodes[:0], d.element.Locations[:0]
	var id, lat, lon int64
	for _, difference := range nodes {
		id += signed(difference)
		d.element.Nodes = append(d.element.Nodes, id)
	}
	for i := range lats {
		lat, lon = lat+signed(lats[i]), lon+signed(lons[i])
		d.element.Locations = append(d.element.Locations, d.location(lat, lon))
	}
}

func (d *decoder) relation() {
	kindOfMember := [...]Kind{Node, Way, Relation}
	roles, ids, kinds := d.numbers[rolesField], d.numbers[memberIDsField], d.numbers[memberKindsField]
	if !d.require(len(roles) == len(ids) && len(kinds) == len(ids), "the columns of a relation's members differ in length") {
		return
	}
	d.element.Members = d.element.Members[:0]
	var id int64
	for i, kind := range kinds {
		if !d.require(kind < uint64(len(kindOfMember)), "a relation has a member of no known kind") {
			return
		}
		id += signed(ids[i])
		d.element.Members = append(d.element.Members, Member{kindOfMember[kind], id, d.string(roles[i])})
	}
}
