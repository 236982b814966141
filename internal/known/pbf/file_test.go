package pbf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"
)

// These files have what osmium does not write. Its own are tested in the package above.

func number(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

func nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func headerOf(blobType string, size int) []byte {
	header := slices.Concat(nested(1, []byte(blobType)), number(3, uint64(size)))
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header...)
}

var fileHeader = append(headerOf("OSMHeader", 2), nested(1)...)

func fileOf(blobFields ...[]byte) []byte {
	blob := slices.Concat(blobFields...)
	return slices.Concat(fileHeader, headerOf("OSMData", len(blob)), blob)
}

func blockOf(form protowire.Number, fields ...[]byte) []byte {
	return slices.Concat(nested(1, nested(1), nested(1, []byte("name")), nested(1, []byte("Hall"))), nested(2, nested(form, fields...)))
}

func raw(block []byte) []byte { return fileOf(nested(1, block)) }

// hall is node -2 at 5, 6 with a name, in fields that are not packed.
var hall = blockOf(1, number(1, 3), number(2, 1), number(3, 2), number(8, 10), number(9, 12))

func describe(content []byte) (string, error) {
	file, err := Open(bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	var all []string
	for _, kind := range []Kind{Relation, Way, Node} {
		found, err := Gather(file, kind, func(e *Element) (string, bool) { return fmt.Sprint(e.ID, " ", e.Tag("name"), " ", e.Location), true })
		if err != nil {
			return "", err
		}
		all = append(all, found...)
	}
	return strings.Join(all, "; "), nil
}

func deflated(plain []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(plain)
	_ = w.Close()
	return out.Bytes()
}

func TestRareForms(t *testing.T) {
	const plainHall = "-2 Hall {5e-07 6e-07}"
	size := number(2, uint64(len(hall)))
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"zstd":                    {fileOf(size, nested(7, zstd.EncodeTo(nil, hall))), plainHall},
		"two files end to end":    {slices.Concat(raw(hall), raw(hall)), plainHall + "; " + plainHall},
		"granularity and offsets": {raw(slices.Concat(hall, number(17, 1e6), number(19, 52e9), number(20, 13e9))), "-2 Hall {52.005 13.006}"},
		"dense nodes, no tags":    {raw(blockOf(2, nested(1, []byte{2, 2}), nested(8, []byte{2, 1}), nested(9, []byte{0, 0}))), "1  {1e-07 0}; 2  {0 0}"},
	} {
		if got, err := describe(c.file); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	id, short := number(1, 2), number(2, uint64(len(hall)-1))
	for want, file := range map[string][]byte{
		"a header has 65537 bytes":   {0, 1, 0, 1},
		"a blob has 33554433 bytes":  slices.Concat(fileHeader, headerOf("OSMData", 32<<20+1)),
		"a block has 33554433 bytes": fileOf(number(2, 32<<20+1), nested(3, deflated(hall))),
		`of the type "OSMData"`:      raw(hall)[len(fileHeader):],
		"LZMA":                       fileOf(nested(4)),
		"has no size":                fileOf(nested(6, bytes.Repeat([]byte{0x40}, 44))),
		"no content":                 fileOf(short),
		"not of the size":            fileOf(short, nested(3, deflated(hall))),
		"cannot be decompressed":     fileOf(short, nested(7, zstd.EncodeTo(nil, hall))),
		"wrong type":                 raw(number(2, 1)),
		"broken number":              raw(blockOf(3, id, nested(8, []byte{0x80}))),
		"no id":                      raw(blockOf(3)),
		"no location":                raw(blockOf(1, id)),
		"not in its block's table":   raw(blockOf(3, id, number(2, 1), number(3, 3))),
		"keys and values differ":     raw(blockOf(3, id, number(2, 1))),
		"columns of some nodes":      raw(blockOf(2, id, number(8, 0))),
		"a key with no value":        raw(blockOf(2, id, number(8, 0), number(9, 0), number(10, 1))),
		"nodes and locations differ": raw(blockOf(3, id, number(8, 2), number(9, 0))),
		"a relation's members":       raw(blockOf(4, id, number(9, 2))),
		"member of no known kind":    raw(blockOf(4, id, number(8, 0), number(9, 2), number(10, 3))),
	} {
		if _, err := describe(file); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATruncatedFileIsAnError(t *testing.T) {
	whole := raw(hall)
	for size := range whole {
		// The format has no end mark, so a cut between two blobs cannot be seen.
		if _, err := describe(whole[:size]); !errors.Is(err, ErrTruncated) && size != len(fileHeader) {
			t.Errorf("with %d of %d bytes: got %v", size, len(whole), err)
		}
	}
}
