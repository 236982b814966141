package pack

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

// sample is what testdata/version1.pack holds. Neither may ever change.
func sample() *post.Posts {
	p := &post.Posts{
		Time: []int64{1504224000, 1504223990, -86400},
		Lat:  []geo.E7{296847000, -900000000, 0}, Lon: []geo.E7{-954107000, 1800000000, -1},
		Flags: []post.Flag{0, post.Coarse, post.DateOnly}, Weight: []uint32{1, 300, 1},
		ID: []uint64{1, 0, 1<<64 - 1}, Author: []uint64{7, 7, 0},
		Source: []uint16{1, 0, 1}, SourceNames: []string{"", "flickr"},
		TagNames: []string{"unused", "香港", "café"},
	}
	p.Tags.Add(2, 1)
	p.Tags.Add()
	p.Tags.Add(1)
	for _, text := range []string{"at the #café", "", "line\nbreak"} {
		p.Text.Add([]byte(text)...)
	}
	return p
}

// rows spells out the posts, so that tables which number their names differently compare equal.
func rows(p *post.Posts) []string {
	var out []string
	for i := range p.Len() {
		one := p.Slice(i, i+1)
		row := fmt.Sprintf("%v %v %v %v %v %v %v %q", one.Time, one.Lat, one.Lon, one.Flags, one.Weight, one.ID, one.Author, p.Text.At(i))
		for _, source := range one.Source {
			row += fmt.Sprintf(" source=%q", p.SourceNames[source])
		}
		for _, tag := range p.Tags.At(i) {
			row += fmt.Sprintf(" #%q", p.TagNames[tag])
		}
		out = append(out, row)
	}
	return out
}

func roundTrip(p *post.Posts) ([]string, error) {
	runs, err := Split(p)
	if err != nil {
		return nil, err
	}
	var out []string
	for _, run := range runs {
		decoded, err := Decode(Encode(run))
		if err != nil {
			return nil, err
		}
		out = append(out, rows(decoded)...)
	}
	return out, nil
}

func TestVersion1StaysReadable(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.pack")
	if err != nil {
		t.Fatal(err)
	}
	got, err := Decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(rows(got), rows(sample())) {
		t.Errorf("got %q, want %q", rows(got), rows(sample()))
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &post.Posts{TagNames: rapid.SliceOfNDistinct(rapid.String(), 5, 5, rapid.ID).Draw(t, "names")}
		for range rapid.IntRange(0, 20).Draw(t, "rows") {
			p.Time = append(p.Time, rapid.Int64Range(earliest, latest).Draw(t, "time"))
			p.Lat = append(p.Lat, geo.E7(rapid.Int32Range(-90e7, 90e7).Draw(t, "lat")))
			p.Lon = append(p.Lon, geo.E7(rapid.Int32Range(-180e7, 180e7).Draw(t, "lon")))
			p.Weight = append(p.Weight, rapid.Uint32().Draw(t, "weight"))
			p.Author = append(p.Author, rapid.Uint64().Draw(t, "author"))
			p.Tags.Add(rapid.SliceOfDistinct(rapid.Int32Range(0, 4), rapid.ID).Draw(t, "tags")...)
			p.Text.Add([]byte(rapid.String().Draw(t, "text"))...)
		}
		p = p.Slice(rapid.IntRange(0, p.Len()).Draw(t, "from"), p.Len())
		if got, err := roundTrip(p); err != nil || !slices.Equal(got, rows(p)) {
			t.Fatalf("got %q, %v; want %q", got, err, rows(p))
		}
	})
}

func TestSplit(t *testing.T) {
	p := &post.Posts{Time: make([]int64, 5), Lat: make([]geo.E7, 5), Lon: make([]geo.E7, 5)}
	for i := range p.Len() {
		p.Text.Add([]byte(strings.Repeat(fmt.Sprint(i), MaxBytes/3))...)
	}
	if got, err := roundTrip(p); err != nil || !slices.Equal(got, rows(p)) {
		t.Errorf("posts that fill several packs came back changed: %v", err)
	}
	giant := &post.Posts{Time: p.Time[:1], Lat: p.Lat[:1], Lon: p.Lon[:1]}
	giant.Text.Add(make([]byte, MaxBytes)...)
	if _, err := Split(giant); err == nil {
		t.Error("a post larger than a pack was taken")
	}
}

func TestDecodeRefuses(t *testing.T) {
	changed := func(change func(*post.Posts)) []byte {
		p := sample()
		change(p)
		return Encode(p)
	}
	good := Encode(sample())
	for name, data := range map[string][]byte{
		"nothing":        nil,
		"cut short":      good[:len(good)-1],
		"a bomb":         compressor().EncodeAll(make([]byte, 8<<20), []byte{Version}),
		"past the pole":  changed(func(p *post.Posts) { p.Lat[0] = 91e7 }),
		"year 30,000":    changed(func(p *post.Posts) { p.Time[0] = 1e12 }),
		"a wall clock":   changed(func(p *post.Posts) { p.Flags[0] = post.WallClock }),
		"a repeated tag": changed(func(p *post.Posts) { p.Tags.Items[0] = 1 }),
		"not UTF-8":      changed(func(p *post.Posts) { p.Text.Items[0] = 0xff }),
	} {
		if _, err := Decode(data); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Decode(append([]byte{Version + 1}, good[1:]...)); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer version: got %v", err)
	}
}

// FuzzDecode mutates the content, since the frame's checksum would stop nearly every mutated pack.
func FuzzDecode(f *testing.F) {
	content, err := decompressor().DecodeAll(Encode(sample())[1:], nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(content)
	f.Fuzz(func(t *testing.T, content []byte) {
		p, err := Decode(compressor().EncodeAll(content, []byte{Version}))
		if err != nil {
			return
		}
		if got, err := roundTrip(p); err != nil || !slices.Equal(got, rows(p)) {
			t.Fatalf("got %q, %v; want %q", got, err, rows(p))
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	options := simulate.DefaultOptions()
	options.Days, options.Events = 1, 0
	city, err := simulate.City(b.Context(), options)
	if err != nil {
		b.Fatal(err)
	}
	batch := city.Posts.Slice(0, 1000)
	for b.Loop() {
		if _, err := Decode(Encode(batch)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(Encode(batch)))/1000, "bytes/post")
}

func TestAnUndercountIsKept(t *testing.T) {
	p := &post.Posts{Time: []int64{1e9}, Lat: []geo.E7{1}, Lon: []geo.E7{1}, Flags: []post.Flag{post.Undercounted | post.Incident}}
	if back, err := Decode(Encode(p)); err != nil || back.FlagsOf(0) != p.Flags[0] {
		t.Errorf("got %+v, %v", back, err)
	}
}
