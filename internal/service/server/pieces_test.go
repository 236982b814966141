package server

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/feed/push"
)

func rowsOf(region throng.Region, from, to int) throng.Region {
	region.Posts = region.Posts.Slice(from, min(to, region.Posts.Len()))
	return region
}

func numbered(region throng.Region) throng.Region {
	region = rowsOf(region, 0, region.Posts.Len())
	region.Posts.ID = make([]uint64, region.Posts.Len())
	for row := range region.Posts.ID {
		region.Posts.ID[row] = uint64(row + 1)
	}
	return region
}

// atStations makes a city's posts like trips: to five minutes, at a few places and
// with no author, so that many are equal. Near the end, a crowd is at one station.
func atStations(city throng.Region) throng.Region {
	const stationsApart, crowd = geo.E7(500_000), 100
	trips := &throng.Posts{}
	crowdFrom := city.Posts.Len() * 9 / 10
	for i, unix := range city.Posts.Time {
		at := i
		if i >= crowdFrom && i < crowdFrom+crowd {
			at = crowdFrom
		}
		trips.Time = append(trips.Time, unix/300*300)
		trips.Lat = append(trips.Lat, city.Posts.Lat[at]/stationsApart*stationsApart)
		trips.Lon = append(trips.Lon, city.Posts.Lon[at]/stationsApart*stationsApart)
	}
	city.Posts = trips
	return city
}

func TestPiecesGiveWhatTheWholeFileDoes(t *testing.T) {
	t.Parallel()
	s, _ := serve(t, testOptions(t.TempDir()))
	posts := smallCity(t, "", 1)
	trips := atStations(posts)
	const piece = 997
	for kind, city := range map[string]throng.Region{"posts": posts, "posts-with-ids": numbered(posts), "trips": trips, "trips-with-ids": numbered(trips)} {
		for way, files := range map[string]func(from int) []throng.Region{
			"cut":     func(from int) []throng.Region { return []throng.Region{rowsOf(city, from, from+piece)} },
			"overlap": func(from int) []throng.Region { return []throng.Region{rowsOf(city, from, from+piece+150)} },
			"grown":   func(from int) []throng.Region { return []throng.Region{rowsOf(city, 0, from+piece)} },
			"again": func(from int) []throng.Region {
				return []throng.Region{rowsOf(city, from, from+piece), rowsOf(city, from, from+piece), rowsOf(city, max(0, from-piece), from)}
			},
		} {
			t.Run(kind+"/"+way, func(t *testing.T) {
				s, name := siteAt(t, s.url), kind+"-"+way
				for from := 0; from < city.Posts.Len(); from += piece {
					for _, file := range files(from) {
						file.Name = name
						s.pushAsIs(file, push.Options{})
					}
				}
				whole := city
				whole.Name = name
				if last := s.push(whole, push.Options{}); last.Held != city.Posts.Len() {
					t.Errorf("the pieces left %d of %d posts on the server", last.Held, city.Posts.Len())
				}
				s.hasExactly(whole, changesOf(t, whole))
			})
		}
	}
}

func TestAPushThatFailedGoesOn(t *testing.T) {
	s, city := serveTown(t, nil), atStations(smallCity(t, "town", 1))
	half := city.Posts.Len() / 2
	s.pushAsIs(rowsOf(city, 0, half), push.Options{})
	for attempt := 1; ; attempt++ { // each gets a day further, and fails between its posts and their watermark
		ctx, fail := context.WithCancel(t.Context())
		before := s.settled("town").Posts
		_, err := push.Region(ctx, s.Client, rowsOf(city, half, city.Posts.Len()), push.Options{Complete: true, Sent: func(int) {
			if s.settled("town").Posts > before {
				fail()
			}
		}})
		fail()
		if err == nil && attempt > 2 {
			break
		} else if err == nil || attempt > 20 {
			t.Fatalf("attempt %d ended with %v", attempt, err)
		}
	}
	s.hasExactly(city, changesOf(t, city))
}

func TestPiecesInTheWrongOrderAreLateButAllStored(t *testing.T) {
	s, city := serveTown(t, nil), atStations(smallCity(t, "town", 1))
	third := city.Posts.Len() / 3
	for _, from := range []int{2 * third, 0, third} {
		s.push(rowsOf(city, from, from+third), push.Options{})
	}
	if got := s.settled("town"); got.Posts != 3*third || got.Late != 2*third {
		t.Errorf("%d posts, of which %d are late; want %d and %d", got.Posts, got.Late, 3*third, 2*third)
	}
}

func TestPostsWhoseIDsTheServerHasForgottenCountOnce(t *testing.T) {
	s := serveTown(t, nil)
	// Ids are remembered for 90,000 posts and three days.
	const days, perDay = 8, 30_000
	posts := &throng.Posts{}
	for i := range int64(days * perDay) {
		posts.Time = append(posts.Time, evening.Unix()+i*86400/perDay)
		posts.Lat = append(posts.Lat, geo.E7(525_000_000+i%97*5000))
		posts.Lon = append(posts.Lon, geo.E7(134_000_000+i%89*5000))
	}
	city := throng.Region{Name: "town", Zone: must(time.LoadLocation("Europe/Berlin")), Posts: posts}
	s.push(rowsOf(city, 10, posts.Len()), push.Options{})
	if again := s.push(rowsOf(city, 0, perDay), push.Options{}); again.Accepted != 10 || again.Region.Posts != posts.Len() {
		t.Errorf("sent %d, and the server has %d; want 10 and %d", again.Accepted, again.Region.Posts, posts.Len())
	}
}

func TestTheSamePostsUnderOtherIDsCountOnce(t *testing.T) {
	s, city := serveTown(t, nil), smallCity(t, "town", 1)
	half := city.Posts.Len() / 2
	s.pushAsIs(numbered(rowsOf(city, 0, half+500)), push.Options{})
	s.push(numbered(rowsOf(city, half, city.Posts.Len())), push.Options{})

	_, exported := s.do("GET", town+"/posts", "")
	path := filepath.Join(t.TempDir(), "posts.jsonl")
	must(0, os.WriteFile(path, []byte(exported), 0o600))
	back := must(throng.Read(t.Context(), []string{path}, throng.ReadOptions{Zone: city.Zone, Load: throng.LoadAll})).Regions[0]
	back.Name = city.Name
	s.push(back, push.Options{})
	s.hasExactly(city, changesOf(t, city))
}

func TestEqualTripsWithOtherIDsAllCount(t *testing.T) {
	s, city := serveTown(t, nil), numbered(atStations(smallCity(t, "town", 1)))
	rows := make([]int32, city.Posts.Len())
	for row := range rows {
		rows[row] = int32(row)
	}
	for parity := range int32(2) {
		file := city
		file.Posts = city.Posts.Select(slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return row%2 != parity }))
		s.push(file, push.Options{})
	}
	if got := s.settled("town").Posts; got != len(rows) {
		t.Errorf("the server has %d posts, want %d", got, len(rows))
	}
}

func TestBadRequestsForStoredPosts(t *testing.T) {
	s := serveTown(t, nil)
	s.expect(400, "from and to must be", "GET", town+"/packs?from=yesterday", "")
	s.expect(404, "no region", "GET", "/v1/regions/other/packs?from=2025-01-06T10:00:00Z&to=2025-01-07T10:00:00Z", "")
	s.expect(400, "eight bytes", "POST", "/v1/hashes", `{"hashes": "AAAA"}`, "Content-Type", mediaJSON)
}
