package columns

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/crs"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

func (f *finder) hasPlace() bool { return f.Has(Point) || f.Has(Lat) && f.Has(Lon) || f.Key != nil }

func (f *finder) findPlace() {
	lat, lon := f.choices.Named[Lat], f.choices.Named[Lon]
	for _, to := range []Field{Lat, Lon} {
		if choice := f.choices.Named[to]; choice != "" {
			f.Column[to] = f.require(namings[to].option, choice)
			if !f.Has(to) {
				return
			}
		}
	}
	switch one := max(f.Column[Lat], f.Column[Lon]); {
	case one == Absent && f.takePreset(Lat, Lon, Point, Box):
		f.Order = f.sample.Order
		f.preferDegrees()
	case one == Absent:
		f.guessPlace()
	case f.Column[Lat] == f.Column[Lon]:
		f.takePoint(one, f.names[one].order())
	case lon == "" && f.isPoint(one):
		f.takePoint(one, coords.LatFirst)
	case lat == "" && f.isPoint(one):
		f.takePoint(one, coords.LonFirst)
	default:
		f.guessPlace()
	}
	if f.hasPlace() && f.Key == nil {
		f.findProjection()
	}
	if f.Has(Point) && f.Order == coords.ByBrackets {
		f.settleOrder()
	}
}

func (f *finder) isPoint(column int) bool {
	return f.mostly(column, func(value []byte) bool {
		_, number := scalar.Number(scalar.Bare(value)) // 40,71 is one number
		_, fault := f.ParsePoint(value, coords.ByBrackets)
		return fault == 0 && !number
	})
}

func (f *finder) takePoint(column int, order coords.Order) {
	f.Column[Lat], f.Column[Lon], f.Column[Point], f.Order = Absent, Absent, column, order
}

// placeScore says how well a column fits a coordinate or a point.
func (f *finder) placeScore(to Field, column int) int {
	n := f.names[column]
	score := n.score(to)
	if axis := map[Field]words{Lat: northings, Lon: eastings}[to]; n.hasAny(axis) && !n.hasAny(aside) && f.mostly(column, timeparse.LooksNumeric) {
		score = max(score, scoreLetter-1)
		if f.choices.CRS != "" && score <= scoreLetter {
			score += scoreWhole
		}
	}
	if score == scoreAside || score > 0 && f.isPoint(column) != (to == Point) {
		return 0
	}
	return score
}

func (f *finder) guessPlace() {
	var candidates [Fields][]int
	var scores [Fields]int
	for _, to := range []Field{Lat, Lon, Point} {
		candidates[to], scores[to] = f.best(func(column int) int { return f.placeScore(to, column) })
	}
	take := func(to Field, option advice.Option) {
		var answers []string
		for _, column := range candidates[to] {
			answers = append(answers, f.sample.Names[column])
		}
		f.Column[to] = candidates[to][f.choose(to.String(), option, answers)]
	}
	if !f.Has(Lat) && !f.Has(Lon) && min(scores[Lat], scores[Lon]) <= scoreLetter && scores[Point] > 0 {
		asked, ends := len(f.Questions), len(f.otherEnd)
		take(Point, advice.Lat)
		f.Order = f.names[f.Column[Point]].order()
		// Named for only one of the two, a pair would be taken in that order.
		if len(f.Questions) > asked {
			f.Questions[asked].Settings = append(f.Questions[asked].Settings, advice.Lon.Is(f.nameOf(Point)))
		}
		if len(f.otherEnd) > ends {
			f.otherEnd = append(f.otherEnd, advice.Lon.Is(f.otherEnd[ends].Value))
		}
		return
	}
	// "North Gate" and "East Gate" are no coordinates if they hold counts.
	lacks := func(to Field) bool {
		return scores[to] == 0 || scores[to] <= scoreWord && f.mostly(candidates[to][0], isSmallCount)
	}
	if !f.Has(Lat) && !f.Has(Lon) && (lacks(Lat) || lacks(Lon)) && f.findStations() {
		return
	}
	for _, to := range []Field{Lat, Lon} {
		if scores[to] > 0 && !f.Has(to) {
			take(to, namings[to].option)
		}
	}
	if f.hasPlace() && f.Column[Lat] != f.Column[Lon] {
		return
	}
	missing := advice.Notef("found no column of coordinates among %s", scalar.QuoteAll(f.sample.Names))
	if f.Has(Time) && f.choices.Stations != nil {
		missing.Or = &OrStations
	}
	f.Column[Lat], f.Column[Lon] = Absent, Absent
	if lat, lon := f.placeByValues(); lat != "" {
		f.ask(missing.With("name them, as in", advice.Lat.Is(lat), advice.Lon.Is(lon)))
		f.ByValues = true
		return
	}
	f.giveUp(missing.With("name them with", advice.Lat.Is(""), advice.Lon.Is("")))
}

// placeByValues takes the first two columns that could be degrees, or the first of points.
func (f *finder) placeByValues() (lat, lon string) {
	degrees, _ := f.best(func(column int) int {
		return scoreIf(f.mostly(column, func(value []byte) bool {
			_, fault := coords.Degrees(value)
			return fault == 0 && bytes.ContainsAny(value, ".,")
		}), scoreValues)
	})
	if len(degrees) >= 2 {
		f.Column[Lat], f.Column[Lon] = degrees[0], degrees[1]
		if coords.JudgeOrder(f.points(coords.ByBrackets)) == coords.Exchanged {
			f.Column[Lat], f.Column[Lon] = degrees[1], degrees[0]
		}
		return f.nameOf(Lat), f.nameOf(Lon)
	}
	if points, _ := f.best(func(column int) int { return scoreIf(f.isPoint(column), scoreValues) }); len(points) > 0 {
		f.Column[Point] = points[0]
		return f.nameOf(Point), f.nameOf(Point)
	}
	return "", ""
}

func scoreIf(fits bool, score int) int {
	if fits {
		return score
	}
	return 0
}

// points returns the places in the sample, as they are written.
func (f *finder) points(order coords.Order) (points []geo.Point) {
	if f.Has(Point) {
		for _, value := range f.sample.Values(f.Column[Point]) {
			if point, fault := f.ParsePoint(value, order); fault == 0 && point != (geo.Point{}) {
				points = append(points, point)
			}
		}
		return points
	}
	lons := f.sample.Values(f.Column[Lon])
	for i, lat := range f.sample.Values(f.Column[Lat]) {
		if point, fault := coords.ParseNumbers(lat, lons[i]); fault == 0 && point != (geo.Point{}) {
			points = append(points, point)
		}
	}
	return points
}

func isProjected(p geo.Point) bool { return max(math.Abs(p.Lat), math.Abs(p.Lon)) > 180 }

// preferDegrees takes a record's own latitude and longitude in place of a geometry that cannot be converted.
func (f *finder) preferDegrees() {
	if project, _ := crs.Parse(cmp.Or(f.choices.CRS, f.sample.CRS)); project != nil || !f.hasPlace() || !slices.ContainsFunc(f.points(f.Order), isProjected) {
		return
	}
	lats, latScore := f.best(func(column int) int { return f.placeScore(Lat, column) })
	lons, lonScore := f.best(func(column int) int { return f.placeScore(Lon, column) })
	if min(latScore, lonScore) > scoreLetter && len(lats) == 1 && len(lons) == 1 {
		f.Column[Lat], f.Column[Lon], f.Column[Point], f.sample.CRS = lats[0], lons[0], Absent, ""
	}
}

// findProjection follows the user, or else the file, unless the numbers are plainly degrees.
func (f *finder) findProjection() {
	system := cmp.Or(f.choices.CRS, f.sample.CRS)
	project, err := crs.Parse(system)
	if project == nil && err == nil {
		return
	}
	points := f.points(coords.LonFirst)
	inDegrees := len(points) > 0 && !slices.ContainsFunc(points, isProjected)
	switch {
	case inDegrees && (err != nil || !(geo.Distance(points[0], project(points[0])) <= 1000)): // no mere change of datum
		f.note(advice.Notef("the coordinates are in degrees, so they were taken as WGS 84 and not converted from %s", scalar.Quote(system)))
	case err != nil:
		f.giveUp(advice.Notef("the file's coordinates are projected, and %v", err))
	default:
		f.Project, f.Order = project, cmp.Or(f.Order, coords.LonFirst)
	}
}

// settleOrder decides the order of bare pairs by where people live.
func (f *finder) settleOrder() {
	latFirst := f.points(coords.LatFirst)
	if slices.Equal(latFirst, f.points(coords.LonFirst)) { // they are not bare
		return
	}
	name := f.nameOf(Point)
	switch coords.JudgeOrder(latFirst) {
	case coords.AsRead:
		f.Order = coords.LatFirst
	case coords.Exchanged:
		f.Order = coords.LonFirst
	case coords.EitherWay:
		if strings.HasSuffix(name, ".coordinates") || f.choices.Named[Lat] != "" { // GeoJSON's, or the user's to know
			return
		}
		at := latFirst[0]
		f.ask(advice.Notef("the pairs in %s lie in a town either way round: in %s, or in %s", scalar.Quote(name), place.City(at), place.City(geo.Point{Lat: at.Lon, Lon: at.Lat})).
			With("give the column as only the coordinate that comes first, as in", advice.Lat.Is(name)))
	}
}
