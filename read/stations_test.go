package read

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

const (
	twoStations = "id,name,docks,lat,lon|1,Mill Road,2,1.5,9.5|2,Quay,1,2.5,9.5"
	nine, ten   = "2023-05-13 09:00", "2023-05-13 10:00"
	bothCounted = "9h Mill Road 1.5 x3, 9h Quay 2.5 x4."
)

// inFolder writes files, given as names and texts with '|' for line ends, to a folder that the test then works in.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		_ = os.MkdirAll(filepath.Dir(files[i]), 0o700) // or else the next line fails
		if err := os.WriteFile(files[i], []byte(strings.ReplaceAll(files[i+1], "|", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// told gives the posts as "9h Quay 2.5 x4", then the skipped rows and the notes; or the error.
func told(t *testing.T, options Options, paths ...string) string {
	t.Helper()
	options.Load |= LoadAll
	result, err := Files(t.Context(), paths, options)
	if err != nil {
		return filepath.ToSlash(advice.Phrase(err, advice.AsField))
	}
	var rows []string
	p, accounted := result.Posts, result.Posts.Len()
	for i := range p.Len() {
		rows = append(rows, fmt.Sprintf("%dh %s %.4g x%d", time.Unix(p.Time[i], 0).UTC().Hour(), p.VenueOf(i), p.Point(i).Lat, p.WeightOf(i)))
	}
	for _, skipped := range result.Skipped {
		accounted += skipped
	}
	if accounted != result.Rows {
		t.Errorf("%d of %d rows are accounted for", accounted, result.Rows)
	}
	text := strings.Join(rows, ", ") + "." + words.Tally(result.Skipped)
	for _, note := range result.Notes {
		text += " " + note.Phrase(nil)
	}
	return filepath.ToSlash(text)
}

// says reports whether a text has all the parts of want between "~" marks, and none of those that start with '!'.
func says(text, want string) bool {
	for part := range strings.SplitSeq(want, "~") {
		part, unwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, part) == unwanted {
			return false
		}
	}
	return true
}

func TestRowsArePlacedByTheirStations(t *testing.T) {
	const trips = "pickup_time,dropoff_time,passengers,PULocationID,DOLocationID|" + nine + "," + ten + ",1,2,1|" + nine + "," + ten + ",2,2,2"
	long := func(a, b string) string {
		return "time,station,count|" + nine + "," + a + ",3|" + nine + "," + b + ",4"
	}
	for name, c := range map[string]struct {
		rows, list string
		options    Options
		want       string
	}{
		"by id":                    {rows: long("1", "2"), want: bothCounted},
		"by name":                  {rows: long("Mill Road", "Quay"), want: bothCounted},
		"other case and spaces":    {rows: long(" MILL  road", "quay"), want: bothCounted},
		"other zeros":              {rows: long("1.0", "002"), want: bothCounted},
		"zeros that matter":        {rows: long("07", "7"), list: "id,lat,lon|07,1.5,9|7,2.5,9", want: "9h 07 1.5 x3, 9h 7 2.5 x4."},
		"zeros in doubt":           {rows: long("007", "7"), list: "id,lat,lon|07,1.5,9|7,2.5,9", want: `line 2: "007" could be either~lines 2 and 3 of list`},
		"any column name":          {rows: "time,wo,count|" + nine + ",1,3|" + nine + ",2,4", want: bothCounted},
		"id and name":              {rows: "time,station_name,station_id,count|" + nine + ",Mill Road,1,3|" + nine + ",Quay,2,4", want: bothCounted},
		"names only in the rows":   {rows: "time,station_name,station_id|" + nine + ",Quay,2", list: "id,lat,lon|2,2.5,9", want: "9h Quay 2.5 x1."},
		"a title":                  {rows: "Source:,City,|" + long("Mill Road", "Quay"), want: bothCounted + "~!unreadable"},
		"unknown":                  {rows: long("1", "2") + "|" + ten + ",77,5|" + ten + ",,5", want: bothCounted + `unknown station (2)~no place for "77"`},
		"unknown and strict":       {rows: long("1", "77"), options: Options{Strict: true}, want: `line 3: unknown station: "77"`},
		"no count is not 1":        {rows: long("1", "2") + "|" + ten + ",1,NA", want: bothCounted + "unreadable count (1)"},
		"first rows unknown":       {rows: "time,station_id|" + strings.Repeat(nine+",77|", 300) + ten + ",2", list: "name,station_id,lat,lon|Quay,2,2.5,9", want: "10h Quay 2.5 x1.unknown station (300)"},
		"none known":               {rows: "time,who|" + nine + ",Ann", want: `are stations of list, which has such as "1", "Mill Road"`},
		"counts are no stations":   {rows: "time,count|" + nine + ",1|" + ten + ",2", want: "neither the names nor"},
		"twice at one place":       {rows: long("1", "2"), list: twoStations + "|2,Quay,5,2.50001,9.5", want: bothCounted},
		"twice at two places":      {rows: long("Mill Road", "Quay"), list: twoStations + "|3,Quay,5,2.6,9.5", want: `"Quay" could be either of two stations~lines 3 and 4`},
		"twice but not used":       {rows: long("1", "2"), list: twoStations + "|3,Quay,5,2.6,9.5", want: bothCounted},
		"two keys":                 {rows: long("1", "2"), list: "id,code,lat,lon|1,2,1.5,9|2,1,2.5,9", want: `under "id" or under "code"~StationKey="id"`},
		"the key is named":         {rows: long("1", "2"), list: "id,code,lat,lon|1,2,1.5,9|2,1,2.5,9", options: Options{StationKey: "code"}, want: "9h 1 2.5 x3, 9h 2 1.5 x4."},
		"row numbers are no key":   {rows: long("1", "2"), list: "OBJECTID,site_id,lat,lon|1,2,1.5,9|2,1,2.5,9", want: "9h 1 2.5 x3, 9h 2 1.5 x4."},
		"two columns":              {rows: "time,home_zone,work_zone|" + nine + ",1,2", want: `the station could be in any of~Columns.Venue="home_zone"`},
		"a trip's start":           {rows: trips, want: `9h Quay 2.5 x1, 9h Quay 2.5 x1.~read at its start~Columns.Venue="DOLocationID"`},
		"a trip's end":             {rows: trips, options: Options{Columns: Columns{Venue: "DOLocationID"}}, want: "10h Mill Road 1.5 x1, 10h Quay 2.5 x1."},
		"a trip's end by its time": {rows: trips, options: Options{Columns: Columns{Time: "dropoff_time"}}, want: "10h Mill Road 1.5 x1, 10h Quay 2.5 x1."},
		"no header":                {rows: nine + ",Quay,7", options: Options{Columns: Columns{Time: "1", Venue: "2", Count: "3"}}, want: "9h Quay 2.5 x7."},
		"own coordinates":          {rows: "time,station,lat,lon|" + nine + ",Quay,7.5,9", want: "9h Quay 7.5 x1.~no effect for Stations"},
		"JSON":                     {rows: `[{"time":"` + nine + `","stop":{"id":1},"count":3},{"time":"` + nine + `","stop":{"id":2},"count":4}]`, want: bothCounted},

		"wide":                        {rows: "time,Mill Road,Quay|" + nine + ",3,4", want: bothCounted + "~!not read"},
		"wide by id":                  {rows: "time,1,2.0|" + nine + ",3.0,4.0", want: bothCounted},
		"wide from pandas":            {rows: ",01,02|" + nine + ",3,4", want: bothCounted},
		"wide in any tongue":          {rows: "quando,01,02|" + nine + ",3,4", want: bothCounted},
		"wide from a sheet":           {rows: "Counter,Mill Road,Quay|45059.375,3,4", want: bothCounted},
		"wide with hours":             {rows: "date;hour;Mill Road;Quay|2023-05-13;9;3;4", want: bothCounted},
		"wide with a total":           {rows: "time,Total,Mill Road,Quay|" + nine + ",7,3,4", want: bothCounted + `~no stations of list: "Total"`},
		"wide with a nameless column": {rows: "time,Mill Road,Quay,|" + nine + ",3,4,7", want: bothCounted + `~no stations of list: "column 4"`},
		"no rows":                     {rows: "time,station|", want: "there are no rows"},
		"wide with gaps":              {rows: "time,Mill Road,Quay|" + nine + ",3,4|" + ten + ",,NA|" + ten + ",-1,-999.0|" + ten + "|", want: bothCounted + "~!(1)~!(2)"},
		"wide with faults":            {rows: "time,Mill Road,Quay|" + nine + ",3,4|" + nine + ",3,4|" + ten + ",1,2,3|" + ten + ",lots,", want: "malformed row (1), unreadable count (1)"},
		"wide with one":               {rows: "time,Quay|" + nine + ",1|" + ten + ",2", want: "9h Quay 2.5 x1, 10h Quay 2.5 x2."},
		"wide with a filter":          {rows: "time,mode,Mill Road,Quay|" + nine + ",bike,3,4|" + nine + ",foot,5,6", options: Options{Where: []Condition{{Column: "mode", Value: "bike"}}}, want: bothCounted + "left out by a condition (2)~!not read"},
		"wide with odd names":         {rows: "date,Hour Lane East,North Gate|2023-05-13,9,4", list: "name,y,x|Hour Lane East,1.5,9|North Gate,2.5,9", want: "0h Hour Lane East 1.5 x9, 0h North Gate 2.5 x4."},
		"wide JSON":                   {rows: strings.Repeat(`{"time":"`+nine+`","1":3,"2":null}|`, 9000) + `{"time":"` + ten + `","2":4}`, want: "x3, 10h Quay 2.5 x4."},

		"GTFS": {rows: long("a1", "a2"), list: "stop_id,stop_name,stop_lat,stop_lon,location_type|a1,Mill Road,1.5,9,0|a2,Quay,2.5,9,0|a3,Node,,,3", want: bothCounted},
		"GBFS": {rows: long("1", "2"), want: bothCounted, list: `{"last_updated":1683968400,"data":{"stations":[` +
			`{"station_id":"1","name":"Mill Road","lat":1.5,"lon":9},{"station_id":"2","name":[{"text":"Quay","language":"en"}],"lat":2.5,"lon":9}]}}`},
		"GeoJSON": {rows: long("1", "2"), want: bothCounted, list: `{"features":[{"id":1,"properties":{"name":"Mill Road"},"geometry":{"type":"Point","coordinates":[9,1.5]}},` +
			`{"id":2,"properties":{"name":"Quay"},"geometry":{"type":"Polygon","coordinates":[[[8,2],[9,2],[9,3],[8,3],[8,2]]]}}]}`},
		"ArcGIS":           {rows: long("2", "2"), want: "9h Quay 2.5 x3", list: `{"features":[{"attributes":{"zone":2,"label":"Quay"},"geometry":{"rings":[[[8,2],[8,3],[9,3],[9,2],[8,2]]]}}]}`},
		"WKT":              {rows: long("2", "2"), want: "9h Quay 2.5 x3", list: `the_geom,zone,LocationID|"MULTIPOLYGON (((8 2, 9 2, 9 3, 8 3, 8 2)))",Quay,2`},
		"projected":        {rows: long("2", "2"), list: "id,x,y|2,1492237.77,6894699.80", options: Options{CRS: "EPSG:3857"}, want: "9h 2 52.52 x3"},
		"with no system":   {rows: long("2", "2"), list: "id,x,y|2,1492237.77,6894699.80", want: "list, line 2~name their system with CRS"},
		"with odd columns": {rows: long("2", "2"), list: "id,a,b|2,9.5,2.5", options: Options{Columns: Columns{Lat: "b", Lon: "a"}}, want: "9h 2 2.5 x3"},
		"with no places":   {rows: long("1", "2"), list: "id,name|1,Quay", want: "list: found no column of coordinates~!Stations"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.list == "" {
				c.list = twoStations
			}
			inFolder(t, "rows", c.rows, "list", c.list)
			c.options.Stations = "list"
			if got := told(t, c.options, "rows"); !says(got, c.want) {
				t.Errorf("got %.600s\nwant %s", got, c.want)
			}
		})
	}
}

func TestStationsAreFoundBesideTheRows(t *testing.T) {
	const (
		byID   = "time,station,count|" + nine + ",1,3|" + nine + ",2,4"
		byName = "time,Mill Road,Quay|" + nine + ",3,4"
		dated  = "id,name,date,lat,lon|1,Mill Road,2009-01-05,1.5,9.5|2,Quay,2011-03-04,2.5,9.5"
		moved  = "id,lat,lon|1,5.5,9|2,6.5,9"
		found  = bothCounted + "~were placed by the~!not read~!x1"
		asked  = "no column of coordinates~give a file of their places with Stations"
	)
	for name, c := range map[string]struct {
		files       []string
		paths, want string
	}{
		"in the folder":           {[]string{"d/a-stations.csv", twoStations, "d/counts.csv", byID}, "d", found},
		"beside the file":         {[]string{"stations.csv", twoStations, "counts.csv", byID}, "counts.csv", found},
		"among the files":         {[]string{"a/list.csv", twoStations, "b/counts.csv", byName}, "a/list.csv b/counts.csv", found},
		"under any name":          {[]string{"d/a.csv", twoStations, "d/b.csv", byName}, "d", found},
		"with ids like times":     {[]string{"d/a.csv", "id,name,lat,lon|40010,Mill Road,1.5,9|40020,Quay,2.5,9", "d/b.csv", byName}, "d", found},
		"with dates":              {[]string{"d/a-sensors.csv", dated, "d/counts.csv", byID}, "d", found},
		"each its own":            {[]string{"d/a/stops.txt", twoStations, "d/a/n.csv", byID, "d/b/stops.txt", moved, "d/b/n.csv", byID}, "d", "Quay 2.5 x4, 9h 1 5.5 x3"},
		"two that differ":         {[]string{"sites.csv", twoStations, "stops.txt", moved, "counts.csv", byID}, "counts.csv", "sites.csv and stops.txt put the stations at different places"},
		"none":                    {[]string{"counts.csv", byID}, "counts.csv", asked},
		"none for a wide table":   {[]string{"counts.csv", "time,101,102|" + nine + ",3.0,4.0"}, "counts.csv", asked},
		"none that fits":          {[]string{"d/a-stations.csv", moved, "d/counts.csv", byName}, "d", asked},
		"numbers alone":           {[]string{"schools.csv", twoStations, "counts.csv", byID}, "counts.csv", asked},
		"posts are no stations":   {[]string{"d/posts.csv", dated, "d/replies.csv", "time,name|" + nine + ",Quay"}, "d", `not read~replies.csv~with Stations~!placed`},
		"a list that is not used": {[]string{"stations.csv", twoStations, "posts.csv", dated}, "stations.csv posts.csv", "stations.csv: found no column of times"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, c.files...)
			if got := told(t, Options{}, strings.Fields(c.paths)...); !says(got, c.want) {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAGivenListIsNotReadAsPosts(t *testing.T) {
	inFolder(t, "d/a.csv", "name,date,lat,lon|Mill Road,2009-01-05,1.5,9|Quay,2011-03-04,2.5,9", "d/b.csv", "time,Mill Road,Quay|"+nine+",3,4")
	if got := told(t, Options{Stations: "d/a.csv"}, "d"); got != bothCounted {
		t.Error(got)
	}
}

func TestAZipOnAPipeHoldsItsStations(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range [][2]string{{"counts.csv", "time,Quay|" + nine + ",4"}, {"where.csv", twoStations}} {
		w, _ := archive.Create(file[0])
		fmt.Fprint(w, strings.ReplaceAll(file[1], "|", "\n"))
	}
	_ = archive.Close() // a buffer does not fail
	result, err := From(t.Context(), "zip", &packed, Options{})
	if err != nil || result.Posts.Len() != 1 || result.Posts.Point(0).Lat != 2.5 {
		t.Errorf("got %+v, %v", result, err)
	}
}

// The table spans many batches and pieces, and has zeros, gaps and a station that is not listed.
func TestAWideTableReadsAsItsLongForm(t *testing.T) {
	const stations, times = 60, 3000
	var list, wide, long strings.Builder
	list.WriteString("name,lat,lon")
	wide.WriteString("time")
	long.WriteString("time,station,count")
	for s := range stations {
		fmt.Fprintf(&list, "|Gate %d,1.%02d,9", s, s)
		fmt.Fprintf(&wide, ",Gate %d", s)
	}
	for i := range times {
		at := time.Date(2023, 5, 13, 0, 5*i, 0, 0, time.UTC).Format(time.DateTime)
		wide.WriteString("|" + at)
		for s := range stations {
			wide.WriteString(",")
			if count := (i*7 + s*s) % 23; count != 5 {
				fmt.Fprint(&wide, count)
				fmt.Fprintf(&long, "|%s,Gate %d,%d", at, s, count)
			}
		}
	}
	inFolder(t, "list", list.String(), "wide", wide.String(), "long", long.String())
	options := Options{Stations: "list"}
	if a, b := told(t, options, "wide"), told(t, options, "long"); a != b || len(a) < stations*times {
		t.Errorf("wide: %.200s\nlong: %.200s", a, b)
	}
}

func TestARowOfAWideTableKeepsItsLineAndItsCells(t *testing.T) {
	inFolder(t, "list", twoStations, "wide", "time,Mill Road,Quay|"+nine+",3,4|"+ten+",5,6")
	var skipped Skip
	result, err := Files(t.Context(), []string{"wide"}, Options{Stations: "list", Load: LoadRows, OnSkip: func(s Skip) error { skipped = s; return nil }})
	if err != nil {
		t.Fatal(err)
	}
	header, cells := result.Original()
	if got := fmt.Sprint(header, cells(1)); got != "[time station count] ["+nine+" Quay 4]" {
		t.Error(got)
	}
	result.Sieve.Drop(post.FarAway, []int32{3})
	if err := result.Account(result.Sieve); err != nil || skipped.Line != 3 || skipped.Row != ten+",Quay,6" {
		t.Errorf("got %+v, %v", skipped, err)
	}
}

func FuzzStations(f *testing.F) {
	f.Add("time,Mill Road,Quay,Total|"+nine+",3,-1,2|"+ten, twoStations)
	f.Add("date;hour;from_stop;to_stop;n|2023-05-13;9;1;2.0;3", `id,wkt|1,"POLYGON ((8 2, 9 2, 9 3, 8 2))"|2,POINT (1 2)`)
	f.Add(`{"time":1683968400,"1":3,"2":null}`, `{"data":{"stations":[{"station_id":"1","name":[{"text":"a"}],"lat":1,"lon":2}]}}`)
	list := filepath.Join(f.TempDir(), "list")
	f.Fuzz(func(t *testing.T, rows, stations string) {
		if err := os.WriteFile(list, []byte(strings.ReplaceAll(stations, "|", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		result, err := From(t.Context(), "rows", strings.NewReader(strings.ReplaceAll(rows, "|", "\n")), Options{Stations: list, Load: LoadAll | LoadRows})
		if err != nil {
			return
		}
		accounted := post.Concat(result.Posts).Len() // Concat reads every column
		for _, skipped := range result.Skipped {
			accounted += skipped
		}
		if accounted != result.Rows {
			t.Fatalf("%d of %d rows are accounted for", accounted, result.Rows)
		}
	})
}
