package throng_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/throng/throng"
	"github.com/throng/throng/read"
)

// must returns the value, for writes to memory, which do not fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(content string, open func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := open(&out)
	must(io.WriteString(w, content))
	must(0, w.Close())
	return out.String()
}

func gzipped(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		must(io.WriteString(must(archive.Create(member[0])), member[1]))
	}
	must(0, archive.Close())
	return out.String()
}

func parquetOf[T any](rows []T, options ...parquet.WriterOption) string {
	var out bytes.Buffer
	must(0, parquet.Write(&out, rows, append(options, parquet.MaxRowsPerRowGroup(700), parquet.PageBufferSize(2000))...))
	return out.String()
}

func workbookOf(prepare func(*excelize.File), rows ...[]any) string {
	book := excelize.NewFile()
	prepare(book)
	for i, row := range rows {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return must(book.WriteToBuffer()).String()
}

type savedPost struct {
	ID   int64     `json:"id"   parquet:"id"`
	User string    `json:"user" parquet:"user,dict"`
	Time time.Time `json:"time" parquet:"time,timestamp(microsecond)"`
	Lat  float64   `json:"lat"  parquet:"lat,dict"`
	Lon  float64   `json:"lon"  parquet:"lon,zstd"`
	Text string    `json:"text" parquet:"text,optional"`
}

// fortnight is a quiet city with one gathering.
func fortnight() (posts []savedPost) {
	random := rand.New(rand.NewPCG(3, 4))
	start := time.Date(2016, 1, 10, 0, 0, 0, 0, must(time.LoadLocation("America/New_York")))
	for i := range 1500 {
		seconds, spread, text := random.IntN(15*86400), 30000, fmt.Sprintf("a \"quiet\", day #café%d", i%7)[:i%2*22]
		if i%25 == 0 {
			seconds, spread, text = 12*86400+random.IntN(3600), 500, "#parade"
		}
		posts = append(posts, savedPost{
			ID: int64(i), User: fmt.Sprint("u", random.IntN(900)), Time: start.Add(time.Duration(seconds) * time.Second), Text: text,
			Lat: float64(40700000+random.IntN(spread)) / 1e6, Lon: float64(-74000000+random.IntN(spread)) / 1e6,
		})
	}
	return posts
}

func mapped[T any](posts []savedPost, to func(savedPost) T) (out []T) {
	for _, p := range posts {
		out = append(out, to(p))
	}
	return out
}

func csvOf(posts []savedPost, separator rune, layout, decimalMark string) string {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma, w.UseCRLF = separator, separator != ','
	number := func(x float64) string { return strings.Replace(fmt.Sprint(x), ".", decimalMark, 1) }
	must(0, w.WriteAll(append([][]string{{"ID", "User", "Time", "Lat", "Lon", "Text"}}, mapped(posts, func(p savedPost) []string {
		return []string{fmt.Sprint(p.ID), p.User, p.Time.Format(layout), number(p.Lat), number(p.Lon), p.Text}
	})...)))
	return out.String()
}

func everyFormat(posts []savedPost) map[string][]string {
	type object = map[string]any
	type geoPost struct {
		ID       string `parquet:"id"`
		User     string `parquet:"user"`
		Time     string `parquet:"time"`
		Geometry []byte `parquet:"shape"`
		Text     string `parquet:"text"`
	}
	plain := csvOf(posts, ',', time.RFC3339, ".")
	lines := strings.Join(mapped(posts, func(p savedPost) string { return string(must(json.Marshal(p))) }), "\n")
	features := mapped(posts, func(p savedPost) object {
		return object{
			"type": "Feature", "id": p.ID, "geometry": object{"type": "Point", "coordinates": []float64{p.Lon, p.Lat}},
			"properties": object{"time": p.Time.UnixMilli(), "user": p.User, "text": p.Text},
		}
	})
	sheet := append([][]any{{"Posts of January"}, {}, {"id", "user", "Date", "Time", "lat", "lon", "text"}}, mapped(posts, func(p savedPost) []any {
		date := time.Date(p.Time.Year(), p.Time.Month(), p.Time.Day(), 0, 0, 0, 0, time.UTC)
		return []any{p.ID, p.User, date, float64(p.Time.Hour()*3600+p.Time.Minute()*60+p.Time.Second()) / 86400, p.Lat, p.Lon, p.Text}
	})...)
	return map[string][]string{
		"CSV":           {plain},
		"German CSV":    {"\ufeff" + csvOf(posts, ';', "02.01.2006 15:04:05", ",")},
		"Unicode text":  {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(csvOf(posts, '\t', "1/2/06 3:04:05 PM", ".")))},
		"gzip":          {gzipped(plain)},
		"zstd":          {packed(lines, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) })},
		"zip":           {zipped("a/1.csv", csvOf(posts[:500], ',', time.DateTime, "."), "__MACOSX/._1.csv", "\x00", "2.parquet", parquetOf(posts[500:]))},
		"several":       {csvOf(posts[:900], ',', time.RFC3339, "."), gzipped(lines), parquetOf(posts[800:])},
		"JSON Lines":    {lines},
		"Windows lines": {"\ufeff" + strings.ReplaceAll(strings.ReplaceAll(lines, `"lat"`, `"Latitude"`), "\n", "\r\n\r\n")},
		"JSON array":    {string(must(json.MarshalIndent(posts, "", "  ")))},
		"JSON page":     {string(must(json.Marshal(object{"count": len(posts), "results": posts})))},
		"GeoJSON":       {string(must(json.MarshalIndent(object{"type": "FeatureCollection", "features": features}, "", " ")))},
		"Parquet":       {parquetOf(posts)},
		"xlsx":          {workbookOf(func(*excelize.File) {}, sheet...)},
		"xlsx from 1904": {workbookOf(func(book *excelize.File) {
			must(0, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
		}, sheet...)},
		"GeoParquet": {parquetOf(mapped(posts, func(p savedPost) geoPost {
			return geoPost{fmt.Sprint(p.ID), p.User, p.Time.Format(time.RFC1123Z), wkb.MustMarshal(orb.Point{p.Lon, p.Lat}), p.Text}
		}), parquet.KeyValueMetadata("geo", `{"primary_column": "shape"}`))},
	}
}

func TestEveryFormatGivesTheSameEvents(t *testing.T) {
	posts := fortnight()
	want := must(throng.NewData(throng.NewPosts(mapped(posts, func(p savedPost) throng.Post {
		return throng.Post{ID: fmt.Sprint(p.ID), Author: p.User, Time: p.Time, Lat: p.Lat, Lon: p.Lon, Text: p.Text}
	})), throng.DefaultReadOptions()))
	events := func(data *throng.Data) []throng.Event {
		return must(throng.Detect(t.Context(), data, throng.DetectOptions{FalseAlarmDays: 30, Methods: []string{"scan"}})).Events
	}
	wantEvents := must(json.Marshal(events(want)))
	if !bytes.Contains(wantEvents, []byte("parade")) {
		t.Fatalf("the gathering is not among %s", wantEvents)
	}
	for name, files := range everyFormat(posts) {
		t.Run(name, func(t *testing.T) {
			data := mustRead(t, throng.ReadOptions{}, files...)
			got, want := data.Regions[0].Posts, want.Regions[0].Posts
			if name != "several" && !reflect.DeepEqual(got, want) || got.Len() != want.Len() {
				t.Errorf("the posts differ; the first is %s", described(data)[0])
			}
			if gotEvents := must(json.Marshal(events(data))); !bytes.Equal(gotEvents, wantEvents) {
				t.Errorf("got events %s, want %s", gotEvents, wantEvents)
			}
		})
	}
}

func TestReadPlatforms(t *testing.T) {
	const (
		v1       = `{"created_at":"Sat Jan 23 19:05:00 +0000 2016","id":1e18,"user":{"id_str":"9","created_at":"Mon Jan 04 10:00:00 +0000 2010"},`
		cityBox  = `"place":{"bounding_box":{"type":"Polygon","coordinates":[[[-74.2,40.5],[-74.2,40.9],[-73.8,40.9],[-73.8,40.5]]]}}`
		exact    = v1 + `"id_str":"1","text":"#sn…","extended_tweet":{"full_text":"#snow"},"coordinates":{"coordinates":[-74.01,40.71]},` + cityBox + `}`
		oldGeo   = v1 + `"id_str":"2","full_text":"#jonas","coordinates":null,"geo":{"coordinates":[40.71,-74.01]}}`
		boxed    = v1 + `"id_str":"3","coordinates":null,` + cityBox + `}`
		nowhere  = v1 + `"id_str":"4","coordinates":null,"place":null}`
		v2       = `{"created_at":"2016-01-23T19:05:00.000Z","author_id":"9",`
		v2Places = `"includes":{"places":[{"id":"city","geo":{"bbox":[-74.2,40.5,-73.8,40.9]}},{"id":"bar","geo":{"bbox":[-74.01,40.71,-74.01,40.71]}}]}`
		media    = `{"created_time":"1453575900","user":{"id":"9"},"filter":"Normal",`
		photo    = `{"owner":"9@N0","datetaken":"2016-01-23 14:05:00","dateupload":"1460000000",`
		coarse   = "2016-01-23 14:05:00-05 40.7 -74 coarse"
	)
	tweets := []string{coarse, postA + " #jonas", postA + " #snow"}
	page := `{"meta":{"code":200},"data":[` + media + `"id":"1_9","tags":["snow"],"caption":{"text":"#Jonas"},"location":{"latitude":40.71,"longitude":-74.01,"id":5}},` +
		media + `"id":"2_9","tags":[],"caption":null,"location":null}]}`
	checkAll(t, map[string]readCase{
		"Twitter v1.1": {
			files: one(strings.Join([]string{nowhere, exact, nowhere, oldGeo, nowhere, `{"delete":{}}`, nowhere, nowhere, boxed}, "\n")),
			want:  tweets, skipped: map[string]int{"no coordinates": 5, "no time": 1},
		},
		"Twitter search": {files: one(`{"statuses":[` + exact + "," + oldGeo + ",\n" + boxed + `],"search_metadata":{}}`), want: tweets},
		"Twitter v2": {
			files: one(`{"data":[` + v2 + `"id":"1","text":"#snow","geo":{"place_id":"city","coordinates":{"coordinates":[-74.01,40.71]}}},` +
				v2 + `"id":"3","geo":{"place_id":"city"}}],` + v2Places + "}\n" +
				`{"data":` + v2 + `"id":"2","text":"#jonas","geo":{"place_id":"bar"}},` + v2Places + "}\n"),
			want: tweets,
		},
		"Instagram": {files: []string{page, page}, want: one(postA + " #snow #jonas"), skipped: map[string]int{"no coordinates": 2, "repeated id": 1}},
		"Flickr": {
			files: one(`{"photos":{"page":1,"photo":[` + photo + `"id":"1","latitude":"40.71","longitude":-74.01,"accuracy":"16","tags":"snow"},` +
				photo + `"id":2,"latitude":40.7,"longitude":-74,"accuracy":11,"datetakenunknown":"0"},` +
				photo + `"id":3,"latitude":40.7,"longitude":-74,"datetakenunknown":"1"},` +
				photo + `"id":4,"latitude":40.7,"longitude":-74,"datetakengranularity":4}]},"stat":"ok"}`),
			want: []string{coarse, postA + " #snow"}, skipped: map[string]int{"no time": 2},
		},
		"Socrata": {files: one(`[{"datetime":"2016-01-23T14:05:00.000","report_location":{"type":"Point","coordinates":[-74.01,40.71]}}]`), want: postsAB[:1]},
		"dotted paths": {
			files:   one(`{"a":{"b":1453575900,"p":[40.71,-74.01],"t":[{"text":"snow"}]}}`),
			options: columns(throng.Columns{Time: "a.b", Lat: "a.p.0", Lon: "a.p.1", Tags: "a.t"}), want: one(postA + " #snow"),
		},
	})
}

func TestReadJSONOfAnyShape(t *testing.T) {
	const row = `{"time":"2016-01-23 14:05","lat":40.71,"lon":-74.01`
	checkAll(t, map[string]readCase{
		"broken lines": {files: one(row + "\n" + row + "}\n7\n" + row + "}\n" + row + "}"), skipped: map[string]int{"malformed row": 2}},
		"own list":     {files: one(row + `,"items":[{"a":1}]}`), want: postsAB[:1]},
		"one by one":   {files: one("{\n" + row[1:] + "\n}\n{\n" + row[1:] + "\n}"), want: []string{postA, postA}},
		"empty page":   {files: []string{`{"data":[]}`, `{"data":[` + row + `}]}`}, want: postsAB[:1]},
		"late place":   {files: one(strings.Repeat(`{"time":"2016-01-23 14:05"}`+"\n", 1500) + strings.Repeat(row+"}\n", 1600)), skipped: map[string]int{"no coordinates": 1500}},
		"a line":       {files: one(`{"type":"Feature","properties":{"time":1453575900},"geometry":{"type":"LineString","coordinates":[[1,2],[3,4]]}}`), err: "unreadable coordinates"},
	})
	late := mustRead(t, throng.ReadOptions{}, strings.Repeat(row+"}\n", 9000)+row+`,"tags":["snow"],"count":2,"coarse":true}`)
	if got := described(late); got[len(got)-1] != postA+" #snow x2 coarse" {
		t.Errorf("keys that only the last record has: got %s", got[len(got)-1])
	}
	feature := `{"geometry":{"type":"Point","coordinates":[-74.01,40.71]},"properties":{"time":1453575900,"pad":"` + strings.Repeat("]", 4000) + `"}}`
	n := read.MaxRowBytes/len(feature) + 200
	large := `{"type":"FeatureCollection","features":[` + strings.Repeat(feature+",", n-1) + feature + `],"crs":{"a":[1]}}`
	if data := mustRead(t, throng.ReadOptions{}, large); data.Input.Rows != n || data.Input.Posts != n {
		t.Errorf("a document larger than a row may be: got %+v, want %d posts", data.Input, n)
	}
}

func TestReadParquetTypes(t *testing.T) {
	type row struct {
		ID   *int64   `parquet:"id"`
		Time *int64   `parquet:"time,timestamp(millisecond:local)"`
		Lat  *float64 `parquet:"lat"`
		Lon  *float64 `parquet:"lon,dict"`
		Tags []string `parquet:"tags,list"`
	}
	type decimals struct {
		Date int32   `parquet:"date,date"`
		Time int32   `parquet:"time,time(millisecond)"`
		Lat  int64   `parquet:"lat,decimal(4:10)"`
		Lon  float32 `parquet:"lon"`
	}
	good := row{Time: new(int64(1453557900000)), Lat: new(40.71), Lon: new(-74.01), Tags: []string{"Snow day", "jonas"}}
	rows := slices.Repeat([]row{good, {Time: good.Time, Lat: good.Lat}, good, {Lat: good.Lat, Lon: good.Lon}, {Time: good.Time, Lat: good.Lat, Lon: good.Lon}}, 300)
	withNulls := readCase{
		files: one(parquetOf(rows)), skipped: map[string]int{"no coordinates": 300, "no time": 300},
		want: append(slices.Repeat(postsAB[:1], 300), slices.Repeat(one(postA+" #snow_day #jonas"), 600)...),
	}
	asText := withNulls
	asText.options.OnSkip = func(throng.Skip) error { return nil }
	checkAll(t, map[string]readCase{
		"nulls": withNulls, "nulls as text": asText,
		"decimals": {files: one(parquetOf([]decimals{{16823, 50700000, 407100, -74.01}})), want: postsAB[:1]},
	})
}

// withSheetCut returns a sound archive around half a sheet.
func withSheetCut(workbook string) string {
	var members []string
	for _, member := range must(zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))).File {
		content := must(io.ReadAll(must(member.Open())))
		if strings.HasSuffix(member.Name, "sheet1.xml") {
			content = content[:len(content)/2]
		}
		members = append(members, member.Name, string(content))
	}
	return zipped(members...)
}

func TestReadRefusesClearly(t *testing.T) {
	long := plainHeader
	for i := range 3000 {
		long += fmt.Sprintf("2016-01-23 14:05,40.7%d,-74.01\n", i)
	}
	cut := func(content string) []string { return one(content[:len(content)*2/3]) }
	latin := "time,lat,lon,text\n" + rowB + ",\n" + rowA + ",#caf\xe9\n"
	const row = `{"time":1453575900,"lat":40.71,"lon":-74.01}`
	checkAll(t, map[string]readCase{
		"empty":         {files: one(""), err: "file1: the file is empty"},
		"only a header": {files: one(plainHeader), err: "there are no rows"},
		"empty array":   {files: one("[]"), err: "there are no rows"},
		"prose":         {files: one("Dear reader\nthis is no table"), err: "found no column of times"},
		"binary":        {files: one("\x89PNG\r\n\x1a\n\x00\x00\x00"), err: "not CSV, JSON, Parquet or xlsx"},
		"xls":           {files: one("\xd0\xcf\x11\xe0\xa1\xb1"), err: "save it as .xlsx"},
		"not UTF-8":     {files: one(latin), err: "line 3: the text is not UTF-8; name its character set"},
		"decoded":       {files: one(latin), options: throng.ReadOptions{Encoding: "latin1"}, want: []string{postA + " #café", postB}},
		"cut gzip":      {files: cut(gzipped(long)), err: "truncated"},
		"cut zip":       {files: cut(zipped("a.csv", long)), err: "truncated"},
		"cut Parquet":   {files: cut(parquetOf(fortnight())), err: "truncated"},
		"cut sheet":     {files: one(withSheetCut(everyFormat(fortnight())["xlsx"][0])), err: "the workbook is truncated or damaged"},
		"cut array":     {files: one("[" + row + ",\n" + row + ",\n"), err: "line 2: the JSON ends too soon"},
		"cut quote":     {files: one("time,lat,lon,text\n" + rowA + ",\"it was"), err: "line 2: the last row ends inside quotes"},
		"bad in array":  {files: one("[" + row + ",\n{\"time\":?}]"), err: "line 2: the record that starts here is not valid JSON"},
		"giant header":  {files: one(strings.Repeat("x", read.MaxRowBytes+1)), err: "line 1: a row is longer than 16 MiB"},
		"giant row":     {files: one(plainFile + strings.Repeat("x", read.MaxRowBytes+1)), err: "line 4: a row is longer than 16 MiB"},
		"wide":          {files: one(strings.Repeat("a,", read.MaxColumns) + "\n"), err: "more than 16384 columns"},
		"deep":          {files: one(strings.Repeat("[", 100000)), err: "nested more than 300 deep"},
		"deep line":     {files: one(row + "\n" + strings.Repeat(`{"a":`, 1000)), err: "line 2: JSON is nested"},
		"many values":   {files: one(row + "\n" + `{"a":[` + strings.Repeat("0,", 300000) + "0]}"), err: "line 2: a record has more than"},
		"many tags":     {files: one("time,lat,lon,text\n" + rowA + "," + strings.Repeat("#a ", 1001)), err: "line 2: a post has more than 1000 tags"},
		"bomb":          {files: one(gzipped(plainHeader) + strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)+"\n"), 100)), err: "expands to more than 200 times"},
		"wrapped":       {files: one(gzipped(gzipped(gzipped(gzipped(plainFile))))), err: "nested more than 3 deep"},
	})
}

// BenchmarkRead reads the file that THRONG_BENCH_FILE names, with the columns that detect loads.
func BenchmarkRead(b *testing.B) {
	path := os.Getenv("THRONG_BENCH_FILE")
	if path == "" {
		path = saved(b, "posts.csv", strings.Replace(csvOf(slices.Repeat(fortnight(), 200), ',', time.RFC3339, "."), "ID", "Row", 1))
	}
	options := throng.ReadOptions{Load: throng.LoadAuthors | throng.LoadTags | throng.LoadUntaggedText}
	b.SetBytes(must(os.Stat(path)).Size())
	for b.Loop() {
		must(throng.Read(b.Context(), one(path), options))
	}
}
