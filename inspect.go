package throng

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper/moran"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read"
)

// File describes a table that was read: a file, a member of an archive, or a sheet.
type File = read.File

// Inspection says what was read, what was skipped and why, and what the data can support.
type Inspection struct {
	Schema  int             `json:"schema"`
	Input   Input           `json:"input"`
	Files   []*File         `json:"files"`
	Skipped []SkippedRows   `json:"skipped"` // the commonest reason first
	Regions []RegionProfile `json:"regions"`
	Gaps    []Gap           `json:"gaps"`
	Notes   []string        `json:"notes,omitempty"`
}

// SkippedRows counts the rows that were skipped for one reason, and says where the first is.
type SkippedRows struct {
	Reason string `json:"reason"`
	Rows   int    `json:"rows"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// RegionProfile describes the posts of one region. Its counts by day and hour honour Posts.Weight.
type RegionProfile struct {
	Name  string    `json:"name"`
	Zone  string    `json:"zone"`
	Posts int       `json:"posts"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`

	// Centre is nil if fewer than three people are behind it.
	Centre  *Point  `json:"centre"`
	WidthM  float64 `json:"width_m"`
	HeightM float64 `json:"height_m"`
	Outside int     `json:"outside"` // posts beyond the extent that grids span
	Coarse  int     `json:"coarse"`  // posts whose place is only a district or a city

	ByDay   []int   `json:"by_day"` // from the date of First on
	ByHour  [24]int `json:"by_hour"`
	PileUps []Point `json:"pile_ups"`
	// Stations are those of a feed of counts, and FormChanges the changes in how it was written.
	Stations    []Station    `json:"stations,omitempty"`
	FormChanges []FormChange `json:"form_changes,omitempty"`

	Authors  *AuthorProfile `json:"authors"` // nil if no post has one
	Tagged   int            `json:"tagged"`  // posts with a tag
	Tags     int            `json:"tags"`
	TopTags  []TagCount     `json:"top_tags"`
	Supports []Support      `json:"supports"`
}

// AuthorProfile says how much of a region its heaviest authors wrote. It names none.
type AuthorProfile struct {
	Count       int     `json:"count"`
	TopShare    float64 `json:"top_share"`
	TopTenShare float64 `json:"top_ten_share"`
}

// TagCount is a tag with the number of rows that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Posts int    `json:"posts"`
}

// Support says whether the data is enough for a command with its default settings.
type Support struct {
	Method    string `json:"method"`
	Supported bool   `json:"supported"`
	Detail    string `json:"detail,omitempty"`
}

// Inspect reads files as [Read] does, and describes them.
func Inspect(ctx context.Context, paths []string, options ReadOptions) (*Inspection, error) {
	options.Load = LoadAuthors | LoadTags
	data, account, err := readFiles(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	inspection := &Inspection{
		Schema: Schema, Input: data.Input, Files: account.Files, Notes: data.Notes,
		Skipped: []SkippedRows{}, Regions: make([]RegionProfile, len(data.Regions)), Gaps: []Gap{},
	}
	for _, reason := range words.Commonest(account.Skipped) {
		first := account.First[reason]
		inspection.Skipped = append(inspection.Skipped, SkippedRows{reason, account.Skipped[reason], first.File, first.Line})
	}
	feeds := make([]detect.Feed, len(data.Regions))
	err = parallel.For(ctx, len(data.Regions), func(_, i int) error {
		region := data.Regions[i]
		var err error
		feeds[i], err = detect.Survey(ctx, region.Name, region.input())
		inspection.Regions[i] = profile(region, &feeds[i])
		return err
	})
	notes := Result{Regions: make([]RegionInfo, len(feeds)), Notes: inspection.Notes}
	for i := range feeds {
		inspection.Gaps = append(inspection.Gaps, feeds[i].Gaps...)
		for _, note := range feedNotes(&feeds[i]) {
			notes.notef(data.Regions[i], "%s", note)
		}
	}
	inspection.Notes = notes.Notes
	return inspection, err
}

func profile(region Region, feed *detect.Feed) RegionProfile {
	posts, local, rect := region.Posts, clock.New(region.Zone), region.Extent.Rect
	firstDate, lastDate := region.input().Dates()
	p := RegionProfile{
		Name: region.Name, Zone: region.Zone.String(), Posts: posts.Len(),
		First: local.Time(posts.Time[0]), Last: local.Time(posts.Time[posts.Len()-1]),
		WidthM: rect.Max.X - rect.Min.X, HeightM: rect.Max.Y - rect.Min.Y,
		ByDay:   make([]int, lastDate-firstDate+1),
		PileUps: append([]Point{}, feed.PileUps...), Stations: feed.Stations, FormChanges: feed.Changes,
		Authors: profileAuthors(posts), Tags: len(posts.TagNames), TopTags: topTags(posts),
	}
	var people post.Quorum
	timed := feed.Step < clock.SlotsPerDay
	for i, unix := range posts.Time {
		people.Add(posts, i)
		date := min(max(local.Date(unix), firstDate), lastDate) // clocks may go back over midnight
		p.ByDay[date-firstDate] += posts.WeightOf(i)
		if timed && !posts.Is(i, post.DateOnly) {
			p.ByHour[(local.Wall(unix)-int64(local.Date(unix))*clock.SecondsPerDay)/3600] += posts.WeightOf(i)
		}
		if posts.Is(i, post.Coarse) {
			p.Coarse++
		} else if !rect.Contains(region.Extent.Plane.Project(posts.Point(i))) {
			p.Outside++
		}
		if len(posts.Tags.At(i)) > 0 {
			p.Tagged++
		}
	}
	if people.Met() {
		const coarsely = 100_000 // a hundredth of a degree, since a median may be one person's place
		centre := region.Extent.Plane.Origin
		rounded := func(degrees float64) float64 {
			return geo.E7(clock.FloorDiv(int64(geo.ToE7(degrees))+coarsely/2, coarsely) * coarsely).Degrees()
		}
		p.Centre = &Point{Lat: rounded(centre.Lat), Lon: rounded(centre.Lon)}
	}
	p.Supports = p.supports(timed)
	return p
}

func profileAuthors(posts *Posts) *AuthorProfile {
	const heaviest = 10
	byAuthor := map[uint64]int{}
	for _, author := range posts.Author {
		byAuthor[author]++
	}
	delete(byAuthor, 0)
	if len(byAuthor) == 0 {
		return nil
	}
	counts := slices.Sorted(maps.Values(byAuthor))
	share := func(authors int) float64 {
		sum := 0
		for _, count := range counts[max(0, len(counts)-authors):] {
			sum += count
		}
		return round.To(float64(sum)/float64(posts.Len()), 4)
	}
	return &AuthorProfile{Count: len(counts), TopShare: share(1), TopTenShare: share(heaviest)}
}

// topTags returns the commonest of the tags that enough people have used.
func topTags(posts *Posts) []TagCount {
	const shown = 10
	uses, people := make([]int, len(posts.TagNames)), make([]post.Quorum, len(posts.TagNames))
	for i := range posts.Len() {
		for _, tag := range posts.Tags.At(i) {
			uses[tag]++
			people[tag].Add(posts, i)
		}
	}
	top := []TagCount{}
	for tag, name := range posts.TagNames {
		if people[tag].Met() {
			top = append(top, TagCount{name, uses[tag]})
		}
	}
	slices.SortFunc(top, func(a, b TagCount) int { return cmp.Or(cmp.Compare(b.Posts, a.Posts), cmp.Compare(a.Tag, b.Tag)) })
	return slices.Clip(top[:min(len(top), shown)])
}

func (p *RegionProfile) supports(timed bool) []Support {
	daysWith := func(least int) int {
		return len(slices.DeleteFunc(slices.Clone(p.ByDay), func(posts int) bool { return posts < least }))
	}
	days, pattern := daysWith(1), moran.DefaultOptions()
	needs := func(method string, least int, lacks string) Support {
		if lacks == "" && days < least {
			lacks = fmt.Sprintf("needs %d days with posts, and has %d", least, days)
		}
		return Support{Method: method, Supported: lacks == "", Detail: lacks}
	}
	var noPlaces, noTimes, noTags string
	if p.Coarse == p.Posts {
		noPlaces = "needs posts with exact places"
	}
	if !timed {
		noTimes = "needs times of day"
	}
	if len(p.TopTags) == 0 {
		noTags = "needs tags that three people have used"
	}
	thin := noPlaces
	if full := daysWith(pattern.MinPosts); thin == "" && full < pattern.FewestSegments() {
		thin = fmt.Sprintf("needs %d days of %d posts or more, and has %d", pattern.FewestSegments(), pattern.MinPosts, full)
	}
	detect := needs("detect", daysToJudge, "")
	switch {
	case detect.Supported && days < daysToKnowWeek:
		detect.Detail = fmt.Sprintf("but under %d days, weekly habits can look like events", daysToKnowWeek)
	case detect.Supported && !timed:
		detect.Detail = "by whole days"
	}
	return []Support{
		detect,
		needs("entropy", 7*DefaultEntropyOptions().Weeks+1, cmp.Or(noPlaces, noTimes)),
		needs("clusters", 7*DefaultClustersOptions().MinWeeks+1, cmp.Or(noPlaces, noTimes)),
		needs("topics", 1, noTags),
		needs("moran", 1, thin),
	}
}
