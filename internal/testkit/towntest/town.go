// Package towntest makes small towns for tests, in hours and metres. It shares no
// assumptions with the simulator, so that the detector is tried on two kinds of city.
package towntest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// A town begins at Start, a Monday's midnight, and lies on Plane.
var (
	Start = time.Date(2024, time.April, 8, 0, 0, 0, 0, time.UTC)
	Plane = geo.NewPlane(geo.Point{Lat: 5.6, Lon: -0.19})
	// Centre is the busiest place.
	Centre = geo.XY{}
	// Field is an empty one.
	Field = geo.XY{X: -7450, Y: 6850}
)

// At returns the hours from the start to a time of a day.
func At(day int, hour float64) float64 { return float64(24*day) + hour }

// Hours returns the hours from the start to a time.
func Hours(t time.Time) float64 { return t.Sub(Start).Hours() }

// Time is the inverse of Hours.
func Time(hours float64) time.Time { return Start.Add(time.Duration(hours * float64(time.Hour))) }

// Span returns the slots of so many hours.
func Span(from, hours float64) clock.Span {
	return clock.SpanOf(Time(from).Unix(), Time(from+hours).Unix())
}

// Post is one post. All of a town's have an author or none does, and so for incidents.
type Post struct {
	Hour                 float64
	At                   geo.XY
	Author, Source, Text string
	Tags                 []string
	// Incident says that the author is an incident's number.
	Incident bool
	// Station is where a reading was taken, and Count is what it read.
	Station string
	Count   int
}

// Day returns the day of the post.
func (p Post) Day() int { return int(p.Hour) / 24 }

// Town is some quarters with weekly rhythms, in which nothing happens until a test adds it.
type Town struct {
	*rand.Rand
	Posts []Post
	// authors is how many people post, if they have names.
	authors int
	chatty  bool
}

// New returns a town whose posts have only times and places.
func New(seed uint64, days, perDay int) *Town {
	const quarters = 30
	t := &Town{Rand: rand.New(rand.NewPCG(seed, 77))}
	middles := []geo.XY{Centre}
	for range quarters - 1 {
		middles = append(middles, t.Around(Centre, 2200))
	}
	for drawn := 0; drawn < days*perDay; {
		quarter, hour := int(quarters*math.Pow(t.Float64(), 1.6)), At(days, 0)*t.Float64()
		if t.Float64() < liveliness(quarter, hour) {
			t.Posts, drawn = append(t.Posts, Post{Hour: hour, At: t.Around(middles[quarter], float64(250+quarter%5*100))}), drawn+1
		}
	}
	return t
}

// liveliness is from 0 to 1. A quarter has offices, bars or homes.
func liveliness(quarter int, hour float64) float64 {
	wave := func(peak float64) float64 { return 0.08 + 0.92*math.Pow((1+math.Cos((hour-peak)*math.Pi/12))/2, 3) }
	weekend := int(hour)/24%7 >= 5
	switch {
	case quarter%3 == 0 && weekend:
		return 0.3 * wave(13)
	case quarter%3 == 0:
		return wave(12)
	case quarter%3 == 1 && weekend:
		return wave(21)
	}
	return 0.55 * wave(float64(23-3*(quarter%3)))
}

// WithAuthors gives the posts to so many people.
func (t *Town) WithAuthors(people int) *Town {
	t.authors = people
	for i := range t.Posts {
		t.Posts[i].Author = fmt.Sprint("resident", t.IntN(people))
	}
	return t
}

// WithChatter gives each post a text, and half of them a tag.
func (t *Town) WithChatter() *Town {
	t.chatty = true
	for i := range t.Posts {
		t.chat(&t.Posts[i])
	}
	return t
}

func (t *Town) chat(p *Post) {
	word := func() string {
		rank := int(math.Pow(600, t.Float64()))
		return string([]byte{"bdgklmnprs"[rank%10], "aeiou"[rank/10%5], "bdgklmnprstv"[rank/50], 'o'})
	}
	p.Text = word()
	for range 3 + t.IntN(5) {
		p.Text += " " + word()
	}
	if t.IntN(2) == 0 {
		p.Tags = []string{word()}
		p.Text += " #" + p.Tags[0]
	}
}

// Around returns a place that is spread normally about another.
func (t *Town) Around(at geo.XY, deviation float64) geo.XY {
	return geo.XY{X: at.X + deviation*t.NormFloat64(), Y: at.Y + deviation*t.NormFloat64()}
}

// Crowd is people who each post once, half of them with its tag if it has one.
type Crowd struct {
	From, Hours float64
	People      int
	At          geo.XY
	Spread      float64
	Tag         string
}

// Gather adds a crowd.
func (t *Town) Gather(c Crowd) {
	for range c.People {
		p := Post{Hour: c.From + c.Hours*t.Float64(), At: t.Around(c.At, c.Spread)}
		if t.authors > 0 {
			p.Author = fmt.Sprint("visitor", len(t.Posts))
		}
		if t.chatty {
			t.chat(&p)
		}
		if c.Tag != "" && t.IntN(2) == 0 {
			p.Tags, p.Text = append(p.Tags, c.Tag), p.Text+" #"+c.Tag
		}
		t.Posts = append(t.Posts, p)
	}
}

// Thin keeps a share of the posts that are chosen, and all the others.
func (t *Town) Thin(share float64, chosen func(Post) bool) {
	t.Posts = slices.DeleteFunc(t.Posts, func(p Post) bool { return chosen(p) && t.Float64() >= share })
}

// Table returns the posts in time order.
func (t *Town) Table() *post.Posts {
	var table post.Posts
	named := slices.ContainsFunc(t.Posts, func(p Post) bool { return p.Source != "" })
	for _, p := range t.Posts {
		point := Plane.Unproject(p.At)
		table.Time, table.Lat, table.Lon = append(table.Time, Time(p.Hour).Unix()), append(table.Lat, geo.ToE7(point.Lat)), append(table.Lon, geo.ToE7(point.Lon))
		if p.Author != "" {
			table.Author = append(table.Author, xxh3.HashString(p.Author))
		}
		if p.Incident {
			table.Flags = append(table.Flags, post.Incident)
		}
		if p.Station != "" {
			table.Weight, table.Venue = append(table.Weight, uint32(p.Count)), append(table.Venue, int32(number(&table.VenueNames, p.Station)))
		}
		if named {
			table.Source = append(table.Source, uint16(number(&table.SourceNames, p.Source)))
		}
		var tags []int32
		for _, tag := range p.Tags {
			tags = append(tags, int32(number(&table.TagNames, tag)))
		}
		table.Tags.Add(tags...)
		table.Text.Add([]byte(p.Text)...)
	}
	table.Sort()
	return &table
}

func number(names *[]string, name string) int {
	at := slices.Index(*names, name)
	if at < 0 {
		at, *names = len(*names), append(*names, name)
	}
	return at
}

// View counts the posts, and returns a view of all their days with the arrivals of each slot.
func (t *Town) View() (counts.View, []counts.Arrivals) {
	table := t.Table()
	span := clock.SpanOf(table.Time[0], table.Time[table.Len()-1]+1)
	history := counts.NewHistory(span.From)
	history.Tags = counts.FixedTags(table.TagNames)
	var counter counts.Counter
	arrivals := make([]counts.Arrivals, span.Len())
	for i := range arrivals {
		slot := span.From + clock.Slot(i)
		arrivals[i].Slot = slot
		if posts := table.Between(slot.Unix(), (slot + 1).Unix()); posts.Len() > 0 {
			counter.Tally(posts, Plane, history, &arrivals[i])
			arrivals[i].Tags = new(counts.WordCounter).Tally(arrivals[i].Tags, posts, counter.Repeated(), &history.Tags)
		}
		history.Add(&arrivals[i])
	}
	return counts.View{History: history, Masks: counts.Masks{Coverage: history.Covered(true)}, Zone: time.UTC, Days: span, Step: 1}, arrivals
}
