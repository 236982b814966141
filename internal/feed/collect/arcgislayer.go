package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
)

// layer is what an ArcGIS layer says of itself, and the fields that are taken from it.
type layer struct {
	GeometryType, ObjectIDField string
	MaxRecordCount              int
	SupportsPagination          bool
	AdvancedQueryCapabilities   struct{ SupportsPagination bool }
	Fields                      []layerField
	TimeInfo                    struct{ StartTimeField string }
	DatesInUnknownTimezone      bool
	DateFieldsTimeReference     struct {
		TimeZone, TimeZoneIANA string
		RespectsDaylightSaving bool
	}

	time, text string
	id, tags   []string
}

type layerField struct {
	Name, Type string
	Domain     struct{ CodedValues []struct{ Code, Name scalar } }
}

// describe asks the layer for its fields, once in a run.
func (a *ArcGIS) describe(ctx context.Context) error {
	if a.layer != nil {
		return nil
	}
	l := new(layer)
	if err := a.ask(ctx, "", url.Values{}, l); err != nil {
		return err
	}
	if l.GeometryType != "esriGeometryPoint" {
		return fmt.Errorf("the layer must be of points, but is of %s", cmp.Or(l.GeometryType, "no geometry"))
	}
	if err := l.choose(a.ArcGISOptions); err != nil {
		return err
	}
	a.layer = l
	return nil
}

func (l *layer) names(fieldType string) (names []string) {
	for _, f := range l.Fields {
		if strings.HasPrefix(f.Type, "esriFieldType"+fieldType) && f.Type != "esriFieldTypeDateOnly" {
			names = append(names, f.Name)
		}
	}
	return names
}

// choose takes the fields that the options name, in any letter case, and finds the others.
func (l *layer) choose(o ArcGISOptions) (err error) {
	spell := func(given ...string) (own []string) {
		for _, name := range given {
			if at := slices.IndexFunc(l.Fields, func(f layerField) bool { return strings.EqualFold(f.Name, name) }); at >= 0 {
				own = append(own, l.Fields[at].Name)
			} else if name != "" && name != "none" {
				err = fmt.Errorf("the layer has no field %q; it has %s", name, strings.Join(l.names(""), ", "))
			}
		}
		return own
	}
	dates := l.names("Date")
	times, _ := read.LikeliestColumns(dates)
	if given := cmp.Or(o.Time, l.TimeInfo.StartTimeField); given != "" {
		times = spell(given)
	} else if len(dates) == 1 {
		times = dates
	}
	l.id, l.tags, l.text = spell(o.ID...), spell(o.Tags...), cmp.Or(spell(o.Text)...)
	if _, categories := read.LikeliestColumns(l.names("")); len(o.Tags) == 0 && len(categories) > 0 {
		l.tags = categories[:1]
	}
	l.ObjectIDField = cmp.Or(l.ObjectIDField, cmp.Or(l.names("OID")...))
	switch {
	case err != nil:
		return err
	case len(dates) == 0:
		return errors.New("the layer has no field of dates; if its times are text, collect its query as a url")
	case len(times) != 1 || !slices.Contains(dates, times[0]):
		return fmt.Errorf("name the field of times with --time; the layer's fields of dates are %s", strings.Join(dates, ", "))
	}
	l.time = times[0]
	return nil
}

// account says which fields are in use.
func (l *layer) account() string {
	return fmt.Sprintf("times are from %s, tags from %s, and a row is known by %s",
		l.time, cmp.Or(strings.Join(l.tags, " and "), "no field"), cmp.Or(strings.Join(l.id, " and "), "its time and place"))
}

func (l *layer) pageSize() int {
	const usual, most = 1000, 5000
	return min(cmp.Or(max(l.MaxRecordCount, 0), usual), most)
}

// listing asks only for the fields that are needed, since others may name people.
func (l *layer) listing(where string) url.Values {
	fields := slices.Concat([]string{l.ObjectIDField, l.time, l.text}, l.id, l.tags)
	slices.Sort(fields)
	fields = slices.DeleteFunc(slices.Compact(fields), func(name string) bool { return name == "" })
	return url.Values{"where": {where}, "outFields": {strings.Join(fields, ",")}, "outSR": {"4326"}, "returnGeometry": {"true"}}
}

func (a *ArcGIS) hasLocalTimes() bool { return a.LocalTimes || a.layer.DatesInUnknownTimezone }

// within returns the condition that the rows of a span meet. A layer answers in UTC, but is asked in the zone that it stores.
func (a *ArcGIS) within(from, to time.Time, city *time.Location) string {
	reference := a.layer.DateFieldsTimeReference
	zone, _ := time.LoadLocation(reference.TimeZoneIANA) // no name is UTC
	if reference.TimeZoneIANA == "" || zone == nil {
		zone = cmp.Or(ics.WindowsTimezoneToIANA(reference.TimeZone), time.UTC)
	}
	literal := func(t time.Time) string {
		switch {
		case a.hasLocalTimes():
			t = t.In(city)
		case reference.RespectsDaylightSaving:
			t = t.In(zone)
		default:
			t = t.In(clock.Standard(zone, t.Year()))
		}
		return "TIMESTAMP '" + t.Format(time.DateTime) + "'"
	}
	return fmt.Sprintf("%[1]s >= %[2]s AND %[1]s < %[3]s AND (%[4]s)", a.layer.time, literal(from), literal(to), a.Filter)
}

// items converts one listing.
func (a *ArcGIS) items(features []json.RawMessage, zone *time.Location) []Item {
	items, names, local := make([]Item, len(features)), namer{}, clock.New(zone)
	for i, text := range features {
		var feature struct {
			Attributes map[string]scalar
			Geometry   struct{ X, Y scalar }
		}
		_ = json.Unmarshal(text, &feature) // what cannot be read has no time
		item, unix := &items[i], int64(feature.Attributes[a.layer.time].number()/1000)
		item.locate(feature.Geometry.Y, feature.Geometry.X)
		if unix <= 0 {
			item.Fault = faultNoTime
		} else if a.hasLocalTimes() {
			unix, _ = local.Instants(unix)
		}
		item.At = local.Time(unix)
		item.Time, item.Text, item.Source = item.At.Format(time.RFC3339), string(feature.Attributes[a.layer.text]), a.name
		item.Tags = a.layer.tagsOf(feature.Attributes)
		identity := make([]string, len(a.layer.id))
		for i, name := range a.layer.id {
			identity[i] = string(feature.Attributes[name])
		}
		if cmp.Or(identity...) != "" {
			item.ID = named(a.name, strings.Join(identity, "\x00"))
		} else {
			item.ID = names.numbered(unix, fmt.Sprintf("%.5f %.5f", item.Lat, item.Lon))
		}
	}
	return items
}

// tagsOf gives a code as the name that the layer has for it.
func (l *layer) tagsOf(attributes map[string]scalar) (tags []string) {
	for _, f := range l.Fields {
		if !slices.Contains(l.tags, f.Name) {
			continue
		}
		value := attributes[f.Name]
		for _, coded := range f.Domain.CodedValues {
			if coded.Code == attributes[f.Name] {
				value = coded.Name
			}
		}
		if tag := oneTag(string(value)); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}
