package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	socrataPageSize = 5000
	socrataRowID    = ":id"
	floatingTime    = "2006-01-02T15:04:05.000"
)

// SocrataOptions chooses a Socrata data set and its columns, by their API field names.
type SocrataOptions struct {
	// URL is any address on the portal that holds the data set's id, such as kzjm-xkqj.
	URL   string
	Token string // optional for version 2
	API   int    // 2 or 3
	Zone  *time.Location

	Time     string
	Lat, Lon string
	Point    string // used instead of Lat and Lon, if set
	ID, Text string // optional
	Tags     []string
	Filter   string // a SoQL condition
}

// Socrata is a data set on a Socrata portal. Its order is the rows' own time.
type Socrata struct {
	SocrataOptions
	portal, dataset string
	columns         []string
	caller          *caller
	pageSize        int
}

// NewSocrata checks the options. It makes no request.
func NewSocrata(o SocrataOptions) (*Socrata, error) {
	address, err := parseAddress(o.URL)
	if err != nil {
		return nil, err
	}
	ids := regexp.MustCompile(`/([a-z0-9]{4}-[a-z0-9]{4})(?:\.[a-z]+)?/`).
		FindAllStringSubmatch(strings.ReplaceAll(address.Path, "/", "//")+"/", -1)
	switch {
	case len(ids) == 0:
		return nil, errors.New("the address holds no data set's id, as https://data.seattle.gov/resource/kzjm-xkqj does")
	case o.API != 2 && o.API != 3:
		return nil, errors.New("the API version must be 2 or 3")
	case o.API == 3 && o.Token == "":
		return nil, errors.New("version 3 of the API needs an app token")
	}
	s := &Socrata{
		SocrataOptions: o, portal: address.Scheme + "://" + address.Host, dataset: ids[len(ids)-1][1],
		caller: newCaller(0, o.Token), pageSize: socrataPageSize,
	}
	return s, s.chooseColumns()
}

func (s *Socrata) chooseColumns() error {
	wanted := []string{socrataRowID, s.Time, s.Lat, s.Lon}
	if s.Point != "" {
		wanted = []string{socrataRowID, s.Time, s.Point}
	}
	wanted = append(wanted, slices.DeleteFunc([]string{s.ID, s.Text}, func(name string) bool { return name == "" })...)
	fieldName := regexp.MustCompile(`^:?[a-z_][a-z0-9_]*$`)
	for _, name := range append(wanted, s.Tags...) {
		if !fieldName.MatchString(name) {
			return fmt.Errorf("%q is not an API field name, such as created_date", name)
		}
		if !slices.Contains(s.columns, name) {
			s.columns = append(s.columns, name)
		}
	}
	return nil
}

// Query names what decides which rows come, and what they are called.
func (s *Socrata) Query() string {
	return fmt.Sprintf("socrata %s/%s time=%s zone=%s id=%s filter=%s", s.portal, s.dataset, s.Time, s.Zone, s.ID, s.Filter)
}

type socrataRow map[string]json.RawMessage

func (r socrataRow) text(column string) scalar {
	var value scalar
	_ = json.Unmarshal(r[column], &value) // a null field is absent
	return value
}

// clock returns how the column's times are written. The portal's own, such as :created_at, are in UTC.
func (s *Socrata) clock() (zone *time.Location, layout string) {
	if strings.HasPrefix(s.Time, ":") {
		return time.UTC, floatingTime + "Z07:00"
	}
	return s.Zone, floatingTime
}

// within returns the condition that the rows of a span meet.
func (s *Socrata) within(from, to time.Time) string {
	zone, layout := s.clock()
	span := fmt.Sprintf("%[1]s >= '%[2]s' AND %[1]s < '%[3]s'",
		s.Time, from.In(zone).Format(layout), to.In(zone).Format(layout))
	if s.Filter != "" {
		span += " AND (" + s.Filter + ")"
	}
	return span
}

// Count asks the portal how many rows a span holds.
func (s *Socrata) Count(ctx context.Context, from, to time.Time) (int, error) {
	rows, err := s.query(ctx, "count(*) AS total", s.within(from, to), "")
	if err != nil {
		return 0, err
	}
	if len(rows) == 1 {
		if total, err := strconv.Atoi(string(rows[0].text("total"))); err == nil {
			return total, nil
		}
	}
	return 0, errors.New("the portal's answer is not a count of rows")
}

// Fetch pages by time and row id, which unlike an offset holds while rows are added.
func (s *Socrata) Fetch(ctx context.Context, from, to time.Time, take func(Page) error) error {
	span := s.within(from, to)
	for where := span; ; {
		// Only an empty page is the end: a portal may give fewer rows than were asked for.
		rows, err := s.query(ctx, strings.Join(s.columns, ", "), where, s.Time+", "+socrataRowID)
		if err != nil || len(rows) == 0 {
			return err
		}
		page, err := s.page(rows, to)
		if err != nil {
			return err
		}
		last := rows[len(rows)-1]
		next := fmt.Sprintf("%[1]s AND (%[2]s > %[3]s OR (%[2]s = %[3]s AND :id > %[4]s))",
			span, s.Time, soqlText(last.text(s.Time)), soqlText(last.text(socrataRowID)))
		if next == where {
			return errors.New("the portal gave the same page twice")
		}
		if err := take(page); err != nil {
			return err
		}
		where = next
	}
}

func soqlText(text scalar) string { return "'" + strings.ReplaceAll(string(text), "'", "''") + "'" }

func (s *Socrata) query(ctx context.Context, columns, where, order string) (rows []socrataRow, err error) {
	parameters := url.Values{"$select": {columns}, "$where": {where}, "$limit": {strconv.Itoa(s.pageSize)}}
	statement := "SELECT " + columns + " WHERE " + where
	if order != "" {
		parameters.Set("$order", order)
		statement += " ORDER BY " + order
	}
	r := request{header: http.Header{}, decode: func(body []byte) error {
		rows = nil
		if json.Unmarshal(body, &rows) != nil {
			return errors.New("the portal's answer is not a list of rows")
		}
		return nil
	}}
	if s.Token != "" {
		r.header.Set("X-App-Token", s.Token)
	}
	if s.API == 2 {
		r.url = s.portal + "/resource/" + s.dataset + ".json?" + parameters.Encode()
	} else {
		r.url = s.portal + "/api/v3/views/" + s.dataset + "/query.json"
		r.header.Set("Content-Type", "application/json")
		r.body, err = json.Marshal(map[string]any{
			"query": statement,
			"page":  map[string]int{"pageNumber": 1, "pageSize": s.pageSize},
		})
		if err != nil {
			return nil, err
		}
	}
	err = s.caller.call(ctx, r)
	return rows, err
}

// page reaches only as far as its last row, since later rows may not be published yet.
func (s *Socrata) page(rows []socrataRow, to time.Time) (page Page, err error) {
	zone, layout := s.clock()
	layout = strings.Replace(layout, ".000", "", 1) // a fraction is then optional
	for _, row := range rows {
		item := s.item(row)
		item.At, err = time.ParseInLocation(layout, item.Time, zone)
		if err != nil {
			return page, fmt.Errorf("the column %s holds %.40q, which is not a local date and time", s.Time, item.Time)
		}
		if row.text(socrataRowID) == "" {
			return page, errors.New("the portal's rows have no :id to page by")
		}
		page.Items, page.Through = append(page.Items, item), item.At
	}
	if page.Through.After(to) {
		page.Through = to
	}
	return page, nil
}

func (s *Socrata) item(row socrataRow) Item {
	item := Item{Post: Post{Time: string(row.text(s.Time)), Text: string(row.text(s.Text)), Source: s.dataset}}
	// A row that lacks its own id falls back on the portal's.
	id := row.text(s.ID)
	if id == "" {
		id = row.text(socrataRowID)
	}
	item.ID = s.dataset + ":" + string(id)
	if s.Point == "" {
		item.locate(row.text(s.Lat), row.text(s.Lon))
	} else {
		item.locate(pointOf(row[s.Point]))
	}
	for _, column := range s.Tags {
		if tag := oneTag(string(row.text(column))); tag != "" {
			item.Tags = append(item.Tags, tag)
		}
	}
	return item
}

// pointOf reads a GeoJSON point, or the latitude and longitude of a location column.
func pointOf(cell json.RawMessage) (lat, lon scalar) {
	var point struct {
		Coordinates         []scalar
		Latitude, Longitude scalar
	}
	if json.Unmarshal(cell, &point) == nil && len(point.Coordinates) >= 2 {
		return point.Coordinates[1], point.Coordinates[0]
	}
	return point.Latitude, point.Longitude
}

// oneTag turns a category such as "Noise - Street" into "noise_street".
func oneTag(category string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(category), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	}), "_")
}
