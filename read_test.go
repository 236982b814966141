package throng_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/post"
)

func saved(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// readContents reads each content as a file, and checks that every row is accounted for.
func readContents(t *testing.T, options throng.ReadOptions, contents ...string) (*throng.Data, error) {
	t.Helper()
	var paths []string
	for i, content := range contents {
		paths = append(paths, saved(t, fmt.Sprint("file", i+1), content))
	}
	options.Load = cmp.Or(options.Load, throng.LoadAll)
	data, err := throng.Read(t.Context(), paths, options)
	if err == nil {
		rows := len(described(data))
		for _, skipped := range data.Input.Skipped {
			rows += skipped
		}
		if rows != data.Input.Rows || data.Input.Posts != len(described(data)) {
			t.Errorf("%d rows are accounted for in %+v", rows, data.Input)
		}
	}
	return data, err
}

func mustRead(t *testing.T, options throng.ReadOptions, contents ...string) *throng.Data {
	t.Helper()
	data, err := readContents(t, options, contents...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// described gives each post as a line: its local time, place, tags and whatever is special about it.
func described(data *throng.Data) (lines []string) {
	for _, region := range data.Regions {
		p := region.Posts
		for i := range p.Len() {
			line := fmt.Sprint(time.Unix(p.Time[i], 0).In(region.Zone).Format("2006-01-02 15:04:05Z07"), " ", p.Point(i).Lat, " ", p.Point(i).Lon)
			for _, tag := range p.Tags.At(i) {
				line += " #" + p.TagNames[tag]
			}
			if p.WeightOf(i) != 1 {
				line += fmt.Sprint(" x", p.WeightOf(i))
			}
			for flag, name := range []string{post.Coarse: " coarse", post.WallClock: " wall", post.DateOnly: " date"} {
				if p.Is(i, post.Flag(flag)) {
					line += name
				}
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}

// readCase is some files, and what must come of them.
type readCase struct {
	files   []string
	options throng.ReadOptions
	want    []string // as described gives them; nil if not checked
	skipped map[string]int
	note    string
	err     string
}

func (c readCase) check(t *testing.T) {
	t.Helper()
	data, err := readContents(t, c.options, c.files...)
	if c.err != "" || err != nil {
		if err == nil || c.err == "" || !strings.Contains(err.Error(), c.err) {
			t.Fatalf("got error %v, want %q", err, c.err)
		}
		return
	}
	if got := described(data); c.want != nil && !slices.Equal(got, c.want) {
		t.Errorf("got posts\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
	}
	if !maps.Equal(data.Input.Skipped, c.skipped) {
		t.Errorf("skipped %v, want %v", data.Input.Skipped, c.skipped)
	}
	if notes := strings.Join(data.Notes, "\n"); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
		t.Errorf("got notes %q, want %q", notes, c.note)
	}
}

func checkAll(t *testing.T, cases map[string]readCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, c.check)
	}
}

func one(content string) []string { return []string{content} }

func columns(c throng.Columns) throng.ReadOptions { return throng.ReadOptions{Columns: c} }

const (
	plainHeader = "time,lat,lon\n"
	rowA, rowB  = "2016-01-23 14:05:00,40.71,-74.01", "2016-01-24 09:30:00,40.72,-73.99"
	postA       = "2016-01-23 14:05:00-05 40.71 -74.01"
	postB       = "2016-01-24 09:30:00-05 40.72 -73.99"
	plainFile   = plainHeader + rowA + "\n" + rowB + "\n"
)

var postsAB = []string{postA, postB}

func TestReadDelimitedTextAsPeopleSaveIt(t *testing.T) {
	tagged := []string{postA + " #snow", postB}
	checkAll(t, map[string]readCase{
		"plain":         {files: one(plainFile), want: postsAB},
		"no last break": {files: one(strings.TrimSpace(plainFile)), want: postsAB},
		"tabs":          {files: one(strings.ReplaceAll(plainFile, ",", "\t")), want: postsAB},
		"bars":          {files: one(strings.ReplaceAll(plainFile, ",", "|")), want: postsAB},
		"spaces after":  {files: one(strings.ReplaceAll(plainFile, ",", ", ")), want: postsAB},
		"CRLF":          {files: one(strings.ReplaceAll(plainFile, "\n", "\r\n")), want: postsAB},
		"CR":            {files: one(strings.ReplaceAll(plainFile, "\n", "\r")), want: postsAB},
		"BOM":           {files: one("\ufeff" + plainFile), want: postsAB},
		"trailing":      {files: one(strings.ReplaceAll(plainFile, "\n", ",\n")), want: postsAB},
		"trailing rows": {files: one(plainHeader + rowA + ",\n" + rowB + ",,\n"), want: postsAB},
		"empty rows":    {files: one("\n" + plainHeader + "\n" + rowA + "\n,,\n \r\n" + rowB + "\n\"\",\"\",\"\"\n"), want: postsAB},
		"title":         {files: one("Calls, by time and place,,\nExported 2016-02-01,,\n,,\n" + plainFile), want: postsAB},
		"sep line":      {files: one("sep=;\n" + strings.ReplaceAll(plainFile, ",", ";")), want: postsAB},
		"brackets":      {files: one("[time],[lat],[lon]\n" + rowA), want: postsAB[:1]},
		"decimal comma": {files: one("Zeit;Breitengrad;Längengrad\n23.01.2016 14:05;40,71;-74,01\n24.01.2016 09:30;40,72;-73,99\n"), want: postsAB},
		"quoted comma":  {files: one(plainHeader + `2016-01-23 14:05,"40,71","-74,01"`), want: postsAB[:1]},
		"guarded":       {files: one(plainHeader + `'2016-01-23 14:05,="40.71",−74.01`), want: postsAB[:1]},
		"compass":       {files: one(plainHeader + `2016-01-23 14:05,40°42'36"N,74.01 W`), want: postsAB[:1]},
		"quoted breaks": {files: one("time,lat,lon,text\n" + rowA + ",\"so, \"\"deep\"\"\r\n#snow\"\n" + rowB + ",\n"), want: tagged},
		"short row":     {files: one("time,lat,lon,text\n" + rowB + "\n" + rowA + ",#snow\n"), want: tagged},
		"stray quotes":  {files: one("time,lat,lon,text\n" + rowA + ",\"5 inches #snow\n" + rowB + ",a \"lot\" more\n"), want: tagged},
		"unquoted TSV":  {files: one(strings.ReplaceAll("time,lat,lon,text\n"+rowA+",\"so #snow\n"+rowB+",deep\"\n", ",", "\t")), want: tagged},
		"extra cells":   {files: one(plainFile + "2016-01-24 10:00,40,72,-73,99\n"), want: postsAB, skipped: map[string]int{"malformed row": 1}},
		"cut short":     {files: one("time,lat,lon,text\n" + rowA + ",\n" + rowB + ",\n2016-01-24 10:00,40.72,-7"), want: postsAB, skipped: map[string]int{"malformed row": 1}},
	})
}

func TestReadFindsColumns(t *testing.T) {
	rows := "\n" + rowA + "\n" + rowB + "\n"
	cases := map[string]readCase{
		"date and time":  {files: one("Date,Time,lat,lon\n01/23/2016,2:05 PM,40.71,-74.01\n01/24/2016,9:30 AM,40.72,-73.99\n"), want: postsAB},
		"midnight date":  {files: one("crash_date,crash_time,lat,lon\n2016-01-23T00:00:00.000,14:05,40.71,-74.01\n"), want: postsAB[:1]},
		"clock digits":   {files: one("Date Rptd x,DATE,TIME,LAT,LON\n,01/23/2016,1405,40.71,-74.01\n,01/24/2016,930,40.72,-73.99\n"), want: postsAB},
		"clock dotted":   {files: one("date;time;lat;lon\n23.1.2016;14.05;40,71;-74,01\n24.1.2016;9.30;40,72;-73,99\n"), want: postsAB},
		"zoned date":     {files: one("date,time,lat,lon\n2016-01-23T05:00:00Z,14:05,40.71,-74.01\n"), want: postsAB[:1]},
		"hourly":         {files: one("timestamp,hour,lat,lon\n2016-01-23T00:00:00Z,0,40.71,-74.01\n"), want: postedAt("2016-01-22 19:00:00-05")},
		"title of names": {files: one("Calls by time,with lat and lon\n" + plainFile), want: postsAB},
		"in parts":       {files: one("year, month, day, hour, minute, lat, lon\n2016, 1, 23, 14, 5, 40.71, -74.01\n"), want: postsAB[:1]},
		"date and hour":  {files: one("date,hour,lat,lon\n2016-01-23,14,40.71,-74.01\n"), want: one("2016-01-23 14:00:00-05 40.71 -74.01")},
		"date besides":   {files: one("date,created_at,lat,lon\n2016-01-23," + rowA), want: postsAB[:1]},
		"time and hour":  {files: one("hour,time,lat,lon\n0,2016-01-23 00:00,40.71,-74.01\n"), want: one("2016-01-23 00:00:00-05 40.71 -74.01")},
		"closed date":    {files: one("Closed Date,Created Date,Latitude,Longitude\n2016-03-01 10:00," + rowA), want: postsAB[:1]},
		"duration":       {files: one("travel_time,pickup_datetime,pickup_latitude,pickup_longitude\n345," + rowA), want: postsAB[:1]},
		"metres beside":  {files: one("X,Y,time,lat,lon\n981000,198000," + rowA), want: postsAB[:1]},
		"WKT":            {files: one("time,the_geom\n2016-01-23 14:05,POINT (-74.01 40.71)\n"), want: postsAB[:1]},
		"pair":           {files: one("time,Location\n2016-01-23 14:05,\"(40.71, -74.01)\"\n"), want: postsAB[:1]},
		"hex WKB":        {files: one("time,geom\n2016-01-23 14:05,0101000020E6100000713D0AD7A38052C07B14AE47E15A4440\n"), want: postsAB[:1]},
		"pair by flag":   {files: one("time,spot\n2016-01-23 14:05,-74.01 40.71\n"), options: columns(throng.Columns{Lon: "spot"}), want: postsAB[:1]},
		"two starts":     {files: one("time,start_lat,start_lng,end_lat,end_lng\n" + rowA + ",40.8,-73.9\n"), want: postsAB[:1], note: `for the end, give Columns.Lat="end_lat" Columns.Lon="end_lng"`},
		"two times":      {files: one("ended_at,started_at,lat,lon\n2016-01-23 15:00," + rowA), want: postsAB[:1], note: "read at its start"},
		"one chosen": {
			files:   one("time,start_lat,start_lng,end_lat,end_lng\n" + rowA + ",40.8,-73.9\n"),
			options: columns(throng.Columns{Lat: "START_LAT", Lon: "start_lng"}), want: postsAB[:1],
		},
		"no header":    {files: one(rows), err: "no header; name the columns by position"},
		"by position":  {files: one(rows), options: columns(throng.Columns{Time: "1", Lat: "2", Lon: "3"}), want: postsAB},
		"over headers": {files: one("a,b,c" + rows), options: columns(throng.Columns{Time: "1", Lat: "2", Lon: "3"}), want: postsAB},
		"no such":      {files: one(plainFile), options: columns(throng.Columns{User: "who"}), err: `there is no column "who"`},
		"no place":     {files: one("time,what\n2016-01-23 14:05,x\n"), err: "found no column of coordinates"},
		"where": {
			files:   one("kind,time,lat,lon\nfire," + rowA + "\nems," + rowB + "\ncat," + rowB),
			options: throng.ReadOptions{Where: []throng.Condition{{Column: "kind", Value: "fire"}, {Column: "kind", Value: "ems"}}},
			want:    postsAB, skipped: map[string]int{"left out by a condition": 1},
		},
	}
	for _, header := range []string{
		"Date/Time,Lat,Lon", "created_at,Latitude,Longitude", "timeStamp,lat,lng", "time_of_trip,start_lat,start_lng",
		"DATETIME,LATITUDE,LONG", "when,y,x", "Time (local),Latitude (deg),Longitude (deg)", "eventDate,decimalLatitude,decimalLongitude",
	} {
		cases[header] = readCase{files: one(header + rows), want: postsAB}
	}
	checkAll(t, cases)
}

func timesFile(times ...string) string {
	return plainHeader + `"` + strings.Join(times, "\",40.71,-74.01\n\"") + "\",40.71,-74.01\n"
}

func postedAt(times ...string) (posts []string) {
	for _, t := range times {
		place, flag, _ := strings.Cut(t, "|")
		posts = append(posts, place+" 40.71 -74.01"+flag)
	}
	return posts
}

func TestReadTimes(t *testing.T) {
	format := func(text string) throng.ReadOptions { return throng.ReadOptions{TimeFormat: text} }
	cases := map[string]readCase{
		"month first, late": {files: one(timesFile("4/1/2014 0:11:00", "4/13/2014 0:11:00")), want: postedAt("2014-04-01 00:11:00-04", "2014-04-13 00:11:00-04")},
		"day first, late":   {files: one(timesFile("4/1/2014 0:11:00Z", "13/1/2014 0:11")), want: postedAt("2014-01-03 19:11:00-05", "2014-01-13 00:11:00-05")},
		"by another file":   {files: []string{timesFile("1/4/14 9:00"), timesFile("13/4/14 9:00")}, want: postedAt("2014-04-01 09:00:00-04", "2014-04-13 09:00:00-04")},
		"each its own": {
			files: []string{timesFile("1/4/14 9:00", "13/4/14 9:00"), timesFile("4/2/14 9:00", "4/14/14 9:00")},
			want:  postedAt("2014-04-01 09:00:00-04", "2014-04-02 09:00:00-04", "2014-04-13 09:00:00-04", "2014-04-14 09:00:00-04"),
		},
		"dots":         {files: one(timesFile("01.02.2016 10:00")), want: postedAt("2016-02-01 10:00:00-05")},
		"ambiguous":    {files: one(timesFile("4/1/2014 0:11", "4/2/2014 0:11")), err: "say whether they are day-first or month-first"},
		"both":         {files: one(timesFile("4/13/2014 0:11", "13/4/2014 0:11")), err: "1 dates have the day first and 1 the month"},
		"year unclear": {files: one(timesFile("16/01/21 1:00", "16/01/22 1:00", "16/01/23 1:00")), err: "the year could be first or last"},
		"told":         {files: one(timesFile("4/1/2014 0:11")), options: format("day-first"), want: postedAt("2014-01-04 00:11:00-05")},
		"year first":   {files: one(timesFile("16/01/23 14:05")), options: format("year-first"), want: postsAB[:1]},
		"pattern":      {files: one(timesFile("05m14 23|01|16")), options: format("%Mm%H %d|%m|%y"), want: postsAB[:1]},
		"bad pattern":  {files: one(plainFile), options: format("DD/MM/YYYY"), err: "TimeFormat: "},
		"hours":        {files: one(timesFile("2016012314")), want: postedAt("2016-01-23 14:00:00-05")},
		"rounded":      {files: one(timesFile("1.45358E+12")), err: `unreadable time: "1.45358E+12"`},
		"no such day":  {files: one(timesFile("2016-01-23 14:05", "2016-02-30 10:00")), want: postsAB[:1], skipped: map[string]int{"unreadable time": 1}},
		"shared name":  {files: one(timesFile("2016-01-23 14:05 CST")), want: postsAB[:1], note: "several zones share"},
		"input zone":   {files: one(timesFile("2016-01-23 19:05")), options: throng.ReadOptions{InputZone: time.UTC}, want: postsAB[:1]},
		"dates": {
			files: one(timesFile("2016-01-23", "2016-07-01")), options: throng.ReadOptions{InputZone: time.UTC},
			want: postedAt("2016-01-23 00:00:00-05| date", "2016-07-01 00:00:00-04| date"), note: "whole days",
		},
		"midnights": {
			files: one(timesFile("2016-01-23T00:00:00.000", "2016-01-24T00:00:00.000")),
			want:  postedAt("2016-01-23 00:00:00-05| date", "2016-01-24 00:00:00-05| date"), note: "whole days",
		},
		"local midnights": {files: one(timesFile("2016-01-23T05:00:00Z", "2016-07-01T04:00:00Z")), want: postedAt("2016-01-23 00:00:00-05| date", "2016-07-01 00:00:00-04| date")},
		"stray years": {
			files: one(plainFile + rowA + "\n" + rowB + "\n1970-01-01 00:00,40.7,-74\n3020-01-23 10:00,40.7,-74\n2006-01-23 10:00,40.7,-74\n"),
			want:  []string{postA, postA, postB, postB}, skipped: map[string]int{"stray year": 3},
		},
		"period": {
			files: one(plainFile), options: throng.ReadOptions{From: "2016-01-23 14:05", To: "2016-01-24"},
			want: postsAB[:1], skipped: map[string]int{"outside the period": 1},
		},
	}
	for _, spelling := range []string{
		"2016-01-23T19:05:00Z", "2016-01-23T14:05:00.999-05:00", "2016-01-24 00:35:00+0530", "2016-01-23 14:05", "2016-01-23 19:05:00 UTC",
		"1/23/2016 14:05:00", "1/23/16 2:05 PM", "1/23/2016 2:05:00\u202fp.m.", "23.01.2016 14:05", "23-Jan-16 14:05", "23/01/2016 14h05",
		"Sat Jan 23 19:05:00 +0000 2016", "2016 Jan 23 02:05:00 PM", "Sat, 23 Jan 2016 14:05:00 EST", "January 23rd, 2016 at 2:05pm",
		"Sat Jan 23 2016 14:05:00 GMT-0500 (Eastern Standard Time)", "23/Jan/2016:14:05:00 -0500", "2016:01:23 14:05:00", "2016/1/23 14:05",
		"2016年1月23日 14:05", "20160123T190500Z", "20160123140500", "201601231405",
		"1453575900", "1453575900.25", "1453575900000", "1453575900000000", "1453575900000000000", "1.4535759e9", "42392.58680555555", "42392,586805556",
	} {
		cases[spelling] = readCase{files: one(timesFile(spelling)), want: postsAB[:1]}
	}
	checkAll(t, cases)
}

func TestReadSaysWhenTimesLookLikeUTC(t *testing.T) {
	var local, utc, marked []string
	for i := range 500 { // awake from 08:00 to midnight
		moment := time.Date(2016, 1, 1+i%20, 8+i%16, i%60, 0, 0, time.UTC)
		marked = append(marked, moment.Format(time.RFC3339))
		local, utc = append(local, moment.Format(time.DateTime)), append(utc, moment.Add(5*time.Hour).Format(time.DateTime))
	}
	checkAll(t, map[string]readCase{
		"local":          {files: one(timesFile(local...))},
		"UTC":            {files: one(timesFile(utc...)), note: `InputZone="UTC"`},
		"local with a Z": {files: one(timesFile(marked...)), note: "IgnoreOffsets"},
		"Z ignored":      {files: one(timesFile(marked...)), options: throng.ReadOptions{IgnoreOffsets: true}, want: described(mustRead(t, throng.ReadOptions{}, timesFile(local...)))},
		"idle zone":      {files: one(timesFile("2016-01-23T19:05:00Z")), options: throng.ReadOptions{InputZone: time.UTC}, note: "no effect for InputZone"},
		"told":           {files: one(timesFile(utc...)), options: throng.ReadOptions{InputZone: time.UTC}},
	})
}

func TestReadSharesOutTheRepeatedHour(t *testing.T) {
	zone, _ := time.LoadLocation("America/New_York")
	for _, start := range []time.Time{time.Date(2015, 11, 1, 0, 0, 0, 0, zone), time.Date(2016, 3, 13, 0, 0, 0, 0, zone)} {
		for _, step := range []time.Duration{7 * time.Second, time.Hour} { // rows that differ, and rows that are alike
			var times []string
			for i := range 6 * 500 {
				times = append(times, start.Add((time.Duration(i) * time.Hour / 500).Truncate(step)).Format(time.DateTime))
			}
			posts := mustRead(t, throng.ReadOptions{}, timesFile(times...)).Regions[0].Posts
			for hour := range int64(6) {
				if n := posts.Between(start.Unix()+hour*3600, start.Unix()+(hour+1)*3600).Len(); n < 450 || n > 550 {
					t.Errorf("hour %d of %v, in steps of %v, has %d posts of about 500", hour, start, step, n)
				}
			}
		}
	}
}

func TestReadPlaces(t *testing.T) {
	placed := func(places ...string) string {
		return plainHeader + "2016-01-23T19:05:00Z," + strings.Join(places, "\n2016-01-23T19:05:00Z,") + "\n"
	}
	good := slices.Repeat([]string{"40.71,-74.01"}, 8)
	circle, _ := throng.ParseArea("40.71,-74.01,500m")
	checkAll(t, map[string]readCase{
		"faults": {
			files: one(placed(append(good, "0,0", ",", "NaN,NaN", `\N,\N`, "91,10", "40.7,181", "north,west", "51.5,-0.12")...)),
			skipped: map[string]int{
				"coordinates 0, 0": 1, "no coordinates": 3, "coordinates out of range": 2, "unreadable coordinates": 1, "far from the other posts": 1,
			},
		},
		"metres":        {files: one(placed("4507523.1,583960.5")), err: `line 2: coordinates out of range: "4507523.1 583960.5"; 1 of 1 rows are unusable like this one. They look like projected metres`},
		"swapped":       {files: one(placed("-95.38,29.76")), err: "look swapped"},
		"swapped, near": {files: one(placed("-74.01,40.71")), err: "the other way round they are in New York"},
		"mostly empty":  {files: one(placed(",", ",", "40.71,-74.01")), err: `name the columns: Columns.Lat="lat"`},
		"meant to be":   {files: one(placed(",", ",", "40.71,-74.01")), options: columns(throng.Columns{Lat: "lat", Lon: "lon"}), skipped: map[string]int{"no coordinates": 2}},
		"scattered":     {files: one(placed("40.71,-74.01", "51.5,-0.12", "35.7,139.7")), skipped: map[string]int{"far from the other posts": 2}, note: "as one region, give Area"},
		"at sea":        {files: one(placed("-45,-130")), want: one("2016-01-23 10:05:00-09 -45 -130")},
		"area":          {files: one(plainFile), options: throng.ReadOptions{Area: circle}, want: postsAB[:1], skipped: map[string]int{"outside the area": 1}},
		"none in area":  {files: one(plainHeader + rowB), options: throng.ReadOptions{Area: circle}, err: "no usable row among 1: outside the area (1)"},
	})
	for name, places := range map[string][]string{"Pacific/Fiji": {"-16.8,179.99", "-16.8,-179.99", "-16.81,179.98"}, "Arctic/Longyearbyen": {"78.22,15.6", "78.23,15.7"}} {
		regions := mustRead(t, throng.ReadOptions{}, placed(places...)).Regions
		if rect := regions[0].Extent.Rect; len(regions) != 1 || regions[0].Zone.String() != name || rect.Max.X-rect.Min.X > 6000 {
			t.Errorf("got %+v, want one small region in %s", regions, name)
		}
	}
}
