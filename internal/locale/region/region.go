// Package region divides posts into regions, each with a name, a time zone and an extent.
package region

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

// Options says which posts to keep, and what is known of their city.
type Options struct {
	Zone      *time.Location // nil to find each region's
	InputZone *time.Location // of times with no offset; nil if they are local
	Area      geo.Area       // if not nil, the posts inside it are one region
	// Period, if not nil, returns the Unix times from and before which posts are kept.
	Period func(zone *time.Location) (from, to int64)
	// TrustPlaces makes coordinates that look swapped a note, not an error.
	TrustPlaces bool
}

// Region is the posts of one city, in time order.
type Region struct {
	Name   string
	Zone   *time.Location
	Posts  *post.Posts
	Extent geo.Extent
}

// Division is what became of a set of posts.
type Division struct {
	Regions []Region // largest first
	Notes   []advice.Note
	// Sieves know which rows were dropped, and why.
	Sieves []*post.Sieve
}

// draft is a region in the making.
type draft struct {
	Region
	sieve *post.Sieve
	// clockDoubt is what the daily rhythm says against the times, if anything.
	clockDoubt *advice.Note
}

// Divide takes the posts over.
func Divide(ctx context.Context, all *post.Sieve, options Options) (*Division, error) {
	division := &Division{Sieves: []*post.Sieve{all}}
	if options.InputZone != nil && !slices.ContainsFunc(all.Flags, isClockReading) {
		division.Notes = append(division.Notes, advice.Notef("every time has an offset or is only a date").
			With("that leaves no effect for", advice.InputZone.Is(options.InputZone.String())))
	}
	drafts := split(all, options.Area)
	if err := parallel.For(ctx, len(drafts), func(_, i int) error { return drafts[i].finish(options) }); err != nil {
		return nil, err
	}
	for _, d := range drafts {
		division.Sieves = append(division.Sieves, d.sieve)
	}
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.Posts.Len() == 0 })
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(b.Posts.Len(), a.Posts.Len()) })
	taken := map[string]int{}
	for _, d := range drafts {
		taken[d.Name]++
		if taken[d.Name] > 1 {
			d.Name = fmt.Sprintf("%s-%d", d.Name, taken[d.Name])
		}
		if d.clockDoubt != nil {
			division.Notes = append(division.Notes, *d.clockDoubt)
		}
		division.Regions = append(division.Regions, d.Region)
	}
	return division, division.checkPlaces(all.Dropped, options.TrustPlaces)
}

// checkPlaces speaks up if the coordinates are not those of cities.
func (d *Division) checkPlaces(dropped []post.Drop, trusted bool) error {
	if len(d.Regions) == 0 {
		return nil
	}
	kept := 0
	for _, region := range d.Regions {
		kept += region.Posts.Len()
	}
	if slices.ContainsFunc(dropped, func(drop post.Drop) bool { return drop.Reason == post.FarAway && len(drop.Rows) > kept/2 }) {
		d.Notes = append(d.Notes, advice.Notef("many posts are scattered, in groups too small to judge").With("to keep all those inside an area as one region, give", advice.Area.Is("")))
		return nil
	}
	err := swapError(d.Regions[0].Extent.Plane.Origin)
	if err != nil && !trusted {
		return advice.Questions{advice.Notef("%v", err).With("name the columns the other way round or, if they are right, give", advice.Zone.Is(""))}
	} else if err != nil {
		d.Notes = append(d.Notes, advice.Notef("%v", err))
	}
	return nil
}

// split gives each group of posts a sieve of its own.
func split(all *post.Sieve, area geo.Area) []*draft {
	if area != nil {
		all.DropIf(post.OutsideArea, func(i int) bool { return !area.Contains(all.Point(i)) })
	}
	if all.Len() == 0 {
		return nil
	}
	if area != nil || areNeighbours(all.Lat, all.Lon) {
		return []*draft{{sieve: all}}
	}
	w := groupPoints(all.Lat, all.Lon, all.Weight)
	if w.strays {
		all.DropIf(post.FarAway, func(i int) bool { return w.groupOf(all.Lat[i], all.Lon[i]) == noGroup })
	}
	if w.groups == 1 {
		return []*draft{{sieve: all}}
	}
	members := make([][]int32, w.groups)
	for i := range all.Lat {
		group := w.groupOf(all.Lat[i], all.Lon[i])
		members[group] = append(members[group], int32(i))
	}
	drafts := make([]*draft, w.groups)
	for group, sieve := range all.Split(members) {
		drafts[group] = &draft{sieve: sieve}
	}
	return drafts
}

func (d *draft) finish(options Options) (err error) {
	p := d.sieve.Posts
	d.Posts, d.Zone = p, options.Zone
	// The place is settled before the period is applied, so that it changes neither name nor zone.
	d.Extent = geo.DefaultExtent(p.Lat, p.Lon)
	centre, before := d.Extent.Plane.Origin, p.Len()
	d.Name = slug(place.Region(d.Extent, func() []geo.Point { return samplePoints(p) }))
	if d.Zone == nil {
		d.Zone, err = zoneOf(p, centre)
		if err != nil {
			return err
		}
	}
	d.clockDoubt = doubtClocks(p, d.Name, d.Zone, options.InputZone != nil)
	p.LocalizeFrom(cmp.Or(options.InputZone, d.Zone), d.Zone)

	markDates(p, d.Zone)

	sorted := slices.IsSorted(p.Time)
	first, last := p.Time[0], p.Time[p.Len()-1]
	if !sorted {
		first, last = slices.Min(p.Time), slices.Max(p.Time)
	}
	if options.Period != nil {
		from, to := options.Period(d.Zone)
		d.keepBetween(from, to, post.OutsidePeriod)
	}
	if p.Len() == 0 {
		return nil
	}
	if from, to := mainSpan(p.Time, first, last); from > first || to <= last {
		d.keepBetween(from, to, post.StrayYear)
	}
	if options.Area != nil {
		d.Extent = geo.ExtentOf(options.Area)
	} else {
		if p.Len() < before {
			d.Extent = geo.DefaultExtent(p.Lat, p.Lon)
		}
		d.Extent = discreet(d.Extent, p)
	}
	if !sorted {
		p.Sort()
	}
	p.SortNames()
	return nil
}

func (d *draft) keepBetween(from, to int64, otherwise post.Reason) {
	d.sieve.DropIf(otherwise, func(i int) bool { return d.Posts.Time[i] < from || d.Posts.Time[i] >= to })
}

// zoneOf returns the zone at the centre or, if that lies between islands, at the post nearest to it.
func zoneOf(p *post.Posts, centre geo.Point) (*time.Location, error) {
	zone, err := ZoneAt(centre)
	if err == nil && !atSea(zone) {
		return zone, nil
	}
	nearest, least := centre, math.Inf(1)
	for i := range p.Len() {
		at := p.Point(i)
		if distance := geo.Distance(centre, at); cmp.Or(cmp.Compare(distance, least), cmp.Compare(at.Lat, nearest.Lat), cmp.Compare(at.Lon, nearest.Lon)) < 0 {
			nearest, least = at, distance
		}
	}
	return ZoneAt(nearest)
}

// slug turns "São Paulo" into "sao-paulo".
func slug(name string) string {
	unaccented := strings.NewReplacer("ø", "o", "ł", "l", "ß", "ss", "æ", "ae", "đ", "d", "ı", "i", "ð", "d", "þ", "th", "œ", "oe", "ħ", "h", "ə", "a")
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) || strings.ContainsRune("'‘’ʻ", r) {
			return -1
		}
		return r
	}, unaccented.Replace(norm.NFD.String(strings.ToLower(name))))
	words := strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return cmp.Or(strings.Join(words, "-"), "region")
}

// samplePoints returns the points of a few hundred posts, whatever the order of the rows.
func samplePoints(p *post.Posts) (points []geo.Point) {
	const wanted = 200
	for i := range p.Len() {
		if p.Fingerprint(i) <= math.MaxUint64/uint64(p.Len()/wanted+1) && len(points) < 10*wanted {
			points = append(points, p.Point(i))
		}
	}
	return points
}
