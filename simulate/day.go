package simulate

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	secondsPerHour = 3600

	repeatChance = 0.15 // that a person posts once more in the same sitting
	pileUpChance = 0.03 // that a sitting is placed on the city's own point

	// Counts vary more than Poisson's. These are the coefficients of variation of
	// the whole city's day, a venue's day and a venue's hour.
	cityDayNoise, venueDayNoise, venueHourNoise = 0.04, 0.12, 0.15
)

// The bots' author ids. People are numbered after them.
const (
	weatherBot = 1 + iota
	jobBot
	firstPerson
)

// draft is a post that is yet to be added.
type draft struct {
	time   int64
	at     geo.XY
	author uint64
	source uint16
	tags   []int32
	words  []string // to choose from
}

// dayWriter makes the posts of one ordinary day.
type dayWriter struct {
	*town
	rng   *rand.Rand
	posts *post.Posts
	text  []byte
}

// day returns the sorted posts of the nth day, before events.
func (t *town) day(n int) *post.Posts {
	w := dayWriter{
		town: t, rng: newRand(t.Seed, firstDayStream+uint64(n)),
		posts: &post.Posts{TagNames: t.vocabulary.List, SourceNames: []string{"photos", "checkins"}},
	}
	local, date := clock.New(t.Zone), t.Start+event.Date(n)
	from, to := local.Midnight(date), local.Midnight(date+1)
	mood := w.noise(cityDayNoise)
	for i := range t.venues {
		v, level := &t.venues[i], mood*w.noise(venueDayNoise)
		for hour := from; hour < to; hour += secondsPerHour {
			ofDay := (local.Wall(hour) - int64(date)*clock.SecondsPerDay) / secondsPerHour
			rate := v.rates[int64(date.Weekday())*24+ofDay] * level * w.noise(venueHourNoise)
			for range int(distuv.Poisson{Lambda: rate, Src: w.rng}.Rand()) {
				w.addSitting(v, hour, min(hour+secondsPerHour, to))
			}
		}
	}
	w.addBots(from, to)
	w.posts.Sort()
	return w.posts
}

// noise returns a factor with a mean of 1.
func (w *dayWriter) noise(variation float64) float64 {
	shape := 1 / (variation * variation)
	return distuv.Gamma{Alpha: shape, Beta: shape, Src: w.rng}.Rand()
}

// addSitting adds what one person posts during one visit.
func (w *dayWriter) addSitting(v *venue, from, to int64) {
	d := draft{
		time: from + w.rng.Int64N(to-from), at: scatter(w.rng, v.at, v.spreadM), words: v.words,
		author: firstPerson + uint64(skewed(w.rng, 5*w.PostsPerDay)), source: uint16(w.rng.IntN(3) / 2),
	}
	if w.rng.Float64() < pileUpChance {
		d.at = geo.XY{}
	}
	for again := true; again; again = w.rng.Float64() < repeatChance {
		d.tags = w.pickTags(v, d.tags[:0])
		w.add(d)
		d.time = min(d.time+20+w.rng.Int64N(300), to-1)
	}
}

func (w *dayWriter) pickTags(v *venue, tags []int32) []int32 {
	for range w.rng.IntN(5) {
		tag := v.ownTag
		switch u := w.rng.Float64(); {
		case u < 0.75:
			tag = favourite(w.rng, v.tags)
		case u < 0.88:
			tag = favourite(w.rng, w.anywhere)
		}
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// addBots adds a weather station that posts on the clock, and a job board that
// posts in a burst at any time. Neither is a crowd.
func (w *dayWriter) addBots(from, to int64) {
	if w.PostsPerDay < 1000 { // they would be most of the city
		return
	}
	station := draft{at: geo.XY{X: 2500, Y: -1800}, author: weatherBot, tags: w.weather, words: []string{"wind", "rain", "pressure"}}
	for station.time = from; station.time < to; station.time += secondsPerHour {
		w.add(station)
	}
	board := draft{at: favourite(w.rng, w.venues).at, author: jobBot, tags: w.jobs, words: []string{"apply", "vacancy", "salary"}}
	start := from + w.rng.Int64N(max(to-from-secondsPerHour, 1))
	for range 10 + w.rng.IntN(50) {
		board.time = start + w.rng.Int64N(secondsPerHour/4)
		w.add(board)
	}
}

func (w *dayWriter) add(d draft) {
	p := w.posts
	addPlace(p, d.time, w.plane.Unproject(d.at))
	p.Author, p.Source = append(p.Author, d.author), append(p.Source, d.source)
	p.Tags.Add(d.tags...)
	w.text = append(w.text[:0], favourite(w.rng, d.words)...)
	for range 1 + w.rng.IntN(3) {
		w.text = append(append(w.text, ' '), favourite(w.rng, d.words)...)
	}
	w.text = appendHashtags(w.text, d.tags, p.TagNames)
	p.Text.Add(w.text...)
}

// addPlace starts a row.
func addPlace(p *post.Posts, unix int64, at geo.Point) {
	p.Time = append(p.Time, unix)
	p.Lat, p.Lon = append(p.Lat, geo.ToE7(at.Lat)), append(p.Lon, geo.ToE7(at.Lon))
}

func appendHashtags(text []byte, tags []int32, names []string) []byte {
	for _, tag := range tags {
		text = append(append(text, " #"...), names[tag]...)
	}
	return text
}
