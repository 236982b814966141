package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

func TestBatchDrawsNoConclusionFromOneBatch(t *testing.T) {
	result, err := Batch(t.Context(), strings.NewReader("time,lat,lon\n2016-01-23 00:00,1,2\n2016-01-24 00:00,1,2\n"+strings.Repeat("2016-01-24,,\n", 5)), Options{})
	if err != nil || result.Posts.Len() != 2 || result.Skipped["no coordinates"] != 5 || len(result.Notes) > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	result, err = Batch(t.Context(), strings.NewReader(""), Options{})
	if err != nil || result.Rows != 0 {
		t.Errorf("an empty body: got %+v, %v", result, err)
	}
}

func FuzzBatch(f *testing.F) {
	for _, seed := range []string{
		"time,lat,lon,text\n2016-01-23 14:05,40.7,-74,#a\n", "Title\ndate;time;geom;count\n1.2.2016;14.05;POINT (1 2);3\n",
		"an,mois,jour,Time,AM/PM,lat,lon,UID,x,y\n23,5,13,5,PM,29.685,2,29685,1,2\n23,5,14,1130,AM,,,7,1,2\n", "date,hour,lat,lon,n2\n2016-01-23,24,1,2,3\n2016-01-24,99,1,2,4\n",
		`{"id":1,"time":1453575900,"lat":1,"lon":2,"tags":["a"],"source":"x"}` + "\n{",
		`{"data":[{"created_at":"2016-01-23T19:05:00Z","geo":{"place_id":"a"}}],"includes":{"places":[{"id":"a","geo":{"bbox":[1,2,3,4]}}]}}`,
		`[{"geometry":{"type":"Point","coordinates":[1,2]},"properties":{"time":"2016-01-23"}}, 7]`,
		"year\tmonth\tday\thour\tlat\tlon\ttext\n2016\t1\t2\t3\t1.5\t2.5\ta\\\nb\n", `{"spatialReference":{"wkid":3857},"features":[{"attributes":{"date":1453575900},"geometry":{"x":500,"y":600}}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		result, err := Batch(t.Context(), bytes.NewReader(body), Options{Load: LoadAll, OnSkip: func(Skip) error { return nil }})
		if err != nil {
			return
		}
		rows := post.Concat(result.Posts).Len() // Concat reads every column
		for _, skipped := range result.Skipped {
			rows += skipped
		}
		if rows != result.Rows {
			t.Fatalf("%d of %d rows are accounted for", rows, result.Rows)
		}
	})
}

func BenchmarkBatch(b *testing.B) {
	for name, format := range map[string]string{
		"CSV":        "%d,u%d,2015-08-23T04:00:%02dZ,40.790075,-73.980409,a few words and a tag #t%d\n",
		"JSON Lines": `{"id":%d,"user":"u%d","time":"2015-08-23T04:00:%02dZ","lat":40.790075,"lon":-73.980409,"text":"a few words and a tag #t%d"}` + "\n",
	} {
		for _, rows := range []int{1000, 200_000} {
			var body strings.Builder
			if name == "CSV" {
				body.WriteString("id,user,time,lat,lon,text\n")
			}
			for i := range rows {
				fmt.Fprintf(&body, format, i, i%5000, i%60, i%300)
			}
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				for b.Loop() {
					if _, err := Batch(b.Context(), strings.NewReader(body.String()), Options{Load: LoadAll}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "posts/s")
			})
		}
	}
}

func TestAllOpenQuestionsComeTogether(t *testing.T) {
	text := "sent_at,seen_at,a,b,text\n4/1/2014 9:00,4/2/2014 9:00,-74.01,40.71,caf\xe9\n"
	_, err := From(t.Context(), "posts.csv", strings.NewReader(text), Options{})
	var questions advice.Questions
	if !errors.As(err, &questions) {
		t.Fatalf("got %v", err)
	}
	const want = "[{Columns.Time sent_at} {Columns.Lat b} {Columns.Lon a} {Encoding windows-1252} {TimeFormat month-first}]"
	if got := fmt.Sprint(questions.Answers()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsHaveKinds(t *testing.T) {
	for text, want := range map[string]error{
		"": ErrEmpty, "time,lat,lon\n": ErrNoRows, `[{"time":1453575900,"lat":1,"lon":2}`: ErrDamaged,
		strings.Repeat("[", 999): ErrLimit, "\x00\x00\x27\x0a": ErrFormat,
	} {
		_, err := From(t.Context(), "posts", strings.NewReader(text), Options{})
		if at := new(FileError); !errors.Is(err, want) || !errors.As(err, &at) || at.File != "posts" {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}

func TestAFolderMayHoldOtherFiles(t *testing.T) {
	const posts = "time,lat,lon\n2016-01-23 14:05,1.5,2.5\n"
	readFolder := func(more fstest.MapFS) (*Result, error) {
		folder := t.TempDir()
		more["part-0.csv"] = &fstest.MapFile{Data: []byte(posts)}
		if err := os.CopyFS(folder, more); err != nil {
			t.Fatal(err)
		}
		return Files(t.Context(), []string{folder}, Options{})
	}
	result, err := readFolder(fstest.MapFS{
		"part-1.csv": {}, "_metadata.parquet": {Data: []byte("PAR1")}, "_temporary/part-0.csv": {Data: []byte(posts)},
		"notes.txt": {Data: []byte("Caf\xe9s, 2016\nmore")}, "stations.csv": {Data: []byte("name,lat,lon\na,1.5,2.5\n")}, "package.json": {Data: []byte(`{"a":1}`)},
	})
	if err != nil || result.Rows != 1 || strings.Count(result.Notes[0].Cause, `"`) != 2*5 {
		t.Errorf("got %+v, %v", result, err)
	}
	if _, err := readFolder(fstest.MapFS{"more.csv": {Data: []byte(strings.Replace(posts, "lat,lon", "a,b", 1))}}); !errors.As(err, new(advice.Questions)) {
		t.Errorf("posts under other names were passed over: %v", err)
	}
}

func TestDeclaredProjections(t *testing.T) {
	const feature = `{"crs":{"properties":{"name":"urn:ogc:def:crs:EPSG::%d"}},"features":[{"properties":{"time":1453575900},"geometry":{"type":"Point","coordinates":[%s]}}]}`
	for _, c := range []struct {
		code     int
		at, want string
	}{{3857, "1492237.77,6894699.80", "{52.52 13.405}"}, {4283, "13.405,52.52", "{52.52 13.405}"}, {3031, "121000,487000", "EPSG:3031 is not among"}} {
		result, err := From(t.Context(), "posts", strings.NewReader(fmt.Sprintf(feature, c.code, c.at)), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%.6g", result.Posts.Point(0))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("EPSG:%d: got %s", c.code, got)
		}
	}
}

func TestArcGISReferences(t *testing.T) {
	const (
		page = `{"spatialReference":{%s},"features":[{"attributes":{"time":1453575900%s},"geometry":{"x":988267.07,"y":215436.88}}]}`
		// New York's state plane, under another name.
		wkt = `PROJCS["Town",GEOGCS["GCS",DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],` +
			`UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Conformal_Conic"],PARAMETER["False_Easting",984250.0],PARAMETER["Central_Meridian",-74.0],` +
			`PARAMETER["Standard_Parallel_1",40.666666667],PARAMETER["Standard_Parallel_2",41.033333333],PARAMETER["Latitude_Of_Origin",40.166666667],UNIT["Foot_US",0.3048006096012192]]`
		there, own = "{40.758 -73.9855}", `,"Latitude":1.5,"Longitude":2.5`
	)
	for _, c := range []struct{ reference, attributes, want string }{
		{`"wkid":102718`, "", there},
		{`"wkid":102718,"latestWkid":999999`, own, there},
		{fmt.Sprintf(`"wkt":%q`, wkt), "", there},
		{`"wkt":"PROJCS[\"Town\"]"`, "", `"Town" is not among`},
		{`"wkid":999999`, own, "{1.5 2.5}"},
		{"", own, "{1.5 2.5}"},
	} {
		result, err := From(t.Context(), "posts", strings.NewReader(fmt.Sprintf(page, c.reference, c.attributes)), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%.6g", result.Posts.Point(0))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.40s: got %s", c.reference, got)
		}
	}
}

func TestAServersErrorIsTold(t *testing.T) {
	const page, failure = `{"features":[{"attributes":{"time":1453575900},"geometry":{"x":1,"y":2}}]}|`, `{"error":{"code":498,"message":"Invalid token"}}|`
	inFolder(t, "pages/1.json", page, "pages/2.json", failure, "lines", page+page+failure, "web", " <HTML><TITLE>Invalid token</TITLE>")
	for path, want := range map[string]string{
		"pages/2.json": "a server's error~!x1", "pages": "x1.~pages/2.json: this is a server's error", "lines": "x1.~a page is missing", "web": "a web page",
	} {
		if got := told(t, Options{}, path); !says(got, want+`~"Invalid token"`) {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func ExampleFrom() {
	const export = "seen_at,sent_at,lat,lon\n2016-01-23 14:05,2016-01-23 14:09,40.71,-74.01\n"
	_, err := From(context.Background(), "export", strings.NewReader(export), Options{})
	fmt.Println(err)

	result, _ := From(context.Background(), "export", strings.NewReader(export), Options{Columns: Columns{Time: "seen_at"}})
	fmt.Println(result.Posts.Len(), result.Posts.Point(0))
	// Output:
	// export: the time could be in any of "seen_at", "sent_at"; choose one, as in Columns.Time="seen_at"
	// 1 {40.71 -74.01}
}
