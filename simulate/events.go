package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// stage is one day, in which events are being planted.
type stage struct {
	*town
	rng   *rand.Rand
	date  event.Date
	posts *post.Posts
}

// stageEvents plants the town's events in the days, each on a day of its own while those last.
func (t *town) stageEvents(days []*post.Posts) []event.Known {
	rng, warmUp := newRand(t.Seed, eventStream), min(t.Days/2, 28)
	order, known := rng.Perm(t.Days-warmUp), make([]event.Known, t.Events)
	for i := range known {
		n := warmUp + order[i%len(order)]
		s := stage{town: t, rng: rng, date: t.Start + event.Date(n), posts: days[n]}
		known[i] = s.happen(i)
		known[i].Name = fmt.Sprintf("%s %d", known[i].Name, i+1)
		days[n] = s.posts
	}
	return known
}

// happen plants the ith event. Six in ten are gatherings.
func (s *stage) happen(i int) event.Known {
	switch i % 10 {
	case 0, 8:
		return s.plant(s.gathering("concert", "concert", "livemusic", "encore"))
	case 2:
		return s.parade()
	case 3:
		return s.tagBurst()
	case 4:
		return s.closure()
	case 5:
		return s.plant(s.gathering("match", "matchday", "derby", "goal"))
	case 6:
		return s.powerCut()
	case 9:
		return s.hashtagGame()
	case 7:
		return s.plant(s.gathering("protest", "protest", "rally"))
	}
	return s.plant(s.gathering("untagged gathering"))
}

// at returns a time on the day's wall clock.
func (s *stage) at(minute int) time.Time {
	local := clock.New(s.Zone)
	unix, _ := local.Instants(int64(s.date)*clock.SecondsPerDay + int64(minute)*60)
	return local.Time(unix)
}

// gathering draws a crowd beside a venue. It starts from 09:00 and ends by 23:00.
func (s *stage) gathering(name string, tags ...string) Gathering {
	g := Gathering{
		Name: name, Tags: tags, Centre: s.point(scatter(s.rng, s.venues[s.rng.IntN(len(s.venues))].at, 100)),
		Start: s.at(9*60 + s.rng.IntN(11*60)), Duration: time.Duration(60+s.rng.IntN(121)) * time.Minute,
	}
	g.People = CrowdSize(float64(g.Present(s.posts)), s.Strength)
	return g
}

// point rounds to about a metre, which keeps the known-events file readable.
func (s *stage) point(at geo.XY) geo.Point {
	p := s.plane.Unproject(at)
	return geo.Point{Lat: math.Round(p.Lat*1e5) / 1e5, Lon: math.Round(p.Lon*1e5) / 1e5}
}

func (s *stage) plant(g Gathering) event.Known {
	s.posts = Plant(s.posts, s.rng.Uint64(), g)
	return g.Known()
}

func (s *stage) parade() event.Known {
	const lengthM = 2000
	g := s.gathering("parade", "parade", "carnival", "floats")
	north, east := math.Sincos(s.rng.Float64() * 2 * math.Pi)
	g.Route, g.Duration = geo.XY{X: east * lengthM, Y: north * lengthM}, 3*time.Hour
	g.People *= 4
	return s.plant(g)
}

// closure empties the day's busiest compact venue, and its surroundings, from 08:00 to 20:00.
func (s *stage) closure() event.Known {
	const radiusM, compactM, remaining = 300, 100, 0.05
	var busiest geo.XY
	most, morning := 0.0, int(s.date.Weekday())*24+8
	for i := range s.venues {
		v, total := &s.venues[i], 0.0
		for _, rate := range v.rates[morning : morning+12] {
			total += rate
		}
		if total > most && v.spreadM < compactM {
			busiest, most = v.at, total
		}
	}
	centre := s.point(busiest)
	known := event.Known{Name: "closure", Kind: event.Lull, Start: s.at(8 * 60), End: s.at(20 * 60), Centre: &centre, RadiusM: radiusM}
	var kept []int32
	for i, unix := range s.posts.Time {
		if !during(known, unix) || geo.Distance(s.posts.Point(i), centre) > radiusM || s.rng.Float64() < remaining {
			kept = append(kept, int32(i))
		}
	}
	s.posts.Keep(kept)
	return known
}

func during(k event.Known, unix int64) bool { return unix >= k.Start.Unix() && unix < k.End.Unix() }
