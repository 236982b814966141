package known

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/read"
)

// defaultRadiusM suits a stadium or a square.
const defaultRadiusM = 250

type field int

const (
	fieldName field = iota
	fieldStartDate
	fieldStart
	fieldEndDate
	fieldEnd
	fieldLat
	fieldLon
	fieldRadius
	fieldTags
	fieldLongest
	fieldKind
	fieldPlace
	fieldVenue
	fieldLocation
	fieldAttendance
	fieldCapacity
	fieldCount
)

// row is the text of one known event.
type row struct {
	line  int
	cells [fieldCount]string
}

func (r row) event(times moments) (k event.Known, err error) {
	k, err = r.span(times)
	if err != nil {
		return k, err
	}
	k.Centre, k.RadiusM, err = r.place()
	if err != nil {
		return k, err
	}
	if text := r.cells[fieldLongest]; text != "" {
		k.LongestHours, err = sheet.Number(text)
		if err != nil || !(k.LongestHours > 0) || math.IsInf(k.LongestHours, 0) {
			return k, fmt.Errorf("longest_h %q is not a number of hours", text)
		}
	}
	if strings.EqualFold(r.cells[fieldKind], string(event.Lull)) {
		k.Kind = event.Lull
	}
	k.Size, _ = r.size()
	k.Name, k.Tags = cmp.Or(r.cells[fieldName], k.Start.Format(time.DateOnly)), read.SplitTags(r.cells[fieldTags])
	return k, nil
}

func (r row) place() (centre *geo.Point, radiusM float64, err error) {
	latText, lonText := r.cells[fieldLat], r.cells[fieldLon]
	if latText == "" && lonText == "" {
		return nil, 0, nil
	}
	lat, latErr := sheet.Number(latText)
	lon, lonErr := sheet.Number(lonText)
	if errors.Join(latErr, lonErr) != nil || !(math.Abs(lat) <= 90 && math.Abs(lon) <= 180) {
		return nil, 0, fmt.Errorf("%q and %q are not a latitude and a longitude in degrees", latText, lonText)
	}
	radiusM, err = radius(r.cells[fieldRadius])
	return &geo.Point{Lat: lat, Lon: lon}, radiusM, err
}

// radius reads metres, or a length with its unit.
func radius(text string) (float64, error) {
	if text == "" {
		return defaultRadiusM, nil
	}
	if _, after, _ := strings.Cut(text, ","); len(strings.TrimRight(after, " kmi")) == 3 {
		return 0, fmt.Errorf("the radius %q can be read two ways; write it without the comma", text)
	}
	if metres, err := sheet.Number(text); err == nil && metres >= 0 && !math.IsInf(metres, 0) {
		return metres, nil
	}
	return geo.ParseDistance(sheet.DecimalPoint(text))
}

var wholeNumber = regexp.MustCompile(`^(\d{1,9}|\d{1,3}(?:[,.' \x{a0}\x{202f}]\d{3}){1,2})(?:[.,]\d\d?)?$`)

// size returns how many came or, failing that, how many fit. It is 0 if that is not told.
func (r row) size() (people float64, readable bool) {
	readable = true
	for _, text := range []string{r.cells[fieldAttendance], r.cells[fieldCapacity]} {
		found := wholeNumber.FindStringSubmatch(text)
		if found == nil {
			readable = readable && text == ""
			continue
		}
		people, _ = strconv.ParseFloat(strings.Join(strings.FieldsFunc(found[1], func(r rune) bool { return r < '0' || r > '9' }), ""), 64)
		if people > 0 {
			break
		}
	}
	return people, readable
}
