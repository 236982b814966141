package throng_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
)

func TestReadCountsNoPostTwice(t *testing.T) {
	withIDs := func(rows ...string) string { return "id," + plainHeader + strings.Join(rows, "\n") + "\n" }
	minutes := func(from, to int, numbered bool) string {
		var rows []string
		for i := from; i < to; i++ {
			rows = append(rows, fmt.Sprintf("%s,2016-01-23 14:%02d,40.71,-74.01", map[bool]string{true: fmt.Sprint(i - from)}[numbered], i))
		}
		return withIDs(rows...)
	}
	checkAll(t, map[string]readCase{
		"same id":      {files: one(withIDs("7,"+rowA, "8,"+rowB, "7.0,"+rowA)), want: postsAB, skipped: map[string]int{"repeated id": 1}},
		"copies vary":  {files: []string{withIDs("a," + rowB), withIDs("a," + rowA)}, want: postsAB[:1], skipped: map[string]int{"repeated id": 1}, note: "differ"},
		"saved anew":   {files: []string{withIDs("a,2016-01-23 14:05,40.71,-74.0101"), withIDs("a,2016-01-23T19:05:30Z,40.71,-74.01")}, want: postedAt("2016-01-23 14:05:30-05"), skipped: map[string]int{"repeated id": 1}},
		"two clocks":   {files: []string{plainFile, timesFile("2016-01-23T19:05:00Z")}, note: "may count twice"},
		"ids are text": {files: one(withIDs("007,"+rowA, "7,"+rowA, "1140000000000000001,"+rowA, "1140000000000000002,"+rowA)), want: slices.Repeat(postsAB[:1], 4)},
		"ruined ids":   {files: one(withIDs("1.14E+18,"+rowA, "1.14E+18,"+rowB, `"1,14E+18",`+rowA, `"1,14E+18",`+rowB)), want: []string{postA, postA, postB, postB}},
		"equal rows":   {files: one(plainHeader + rowA + "\n" + rowA), want: []string{postA, postA}},
		"row numbers":  {files: []string{minutes(0, 20, true), minutes(20, 40, true)}, note: "do not identify posts"},
		"overlap":      {files: []string{minutes(0, 30, false), minutes(20, 50, false)}, skipped: map[string]int{"also in another file": 10}},
		"three copies": {files: []string{plainFile, plainFile, plainFile}, want: postsAB, skipped: map[string]int{"also in another file": 4}},
		"touching":     {files: []string{minutes(0, 21, false), minutes(20, 40, false)}, note: "kept as separate posts"},
	})
	path := saved(t, "posts.csv", plainFile)
	data, err := throng.Read(t.Context(), []string{path, filepath.Dir(path)}, throng.DefaultReadOptions())
	if err != nil || data.Input.Rows != 2 || !strings.Contains(data.Notes[0], "given twice") {
		t.Errorf("a file given twice: got %+v, %v", data, err)
	}
}

func TestReadCountsAndTags(t *testing.T) {
	counted := "zone,n,time,lat,lon\n,3.0," + rowA + "\n,\"1,200\"," + rowB + "\n,0," + rowA + "\n,2.5," + rowA + "\n"
	cases := map[string]readCase{
		"count": {
			files: one(counted), options: columns(throng.Columns{Count: "n"}),
			want: []string{postA + " x0", postA + " x3", postB + " x1200"}, skipped: map[string]int{"unreadable count": 1},
		},
		"own count":       {files: one("count;time;lat;lon\n1.200;2016-01-23 14:05;40,71;-74,01"), want: one(postA + " x1200")},
		"station's count": {files: one("count,zone,time,lat,lon\n3,a," + rowA), want: one(postA + " x3"), note: `Count="none"`},
		"doubtful count":  {files: one("count,user,likes,time,lat,lon\n3,ann,1," + rowA), want: postsAB[:1], note: `Count="count"`},
		"both":            {files: one("time,lat,lon,tags,text\n" + rowA + ",Snow,#SNOW #Jonas"), want: one(postA + " #snow #jonas")},
	}
	for _, list := range []string{"snow jonas", "#Snow #Jonas", "snow, jonas", "snow;jonas", "snow|jonas", `[""snow"",""jon\u0061s""]`, "['snow', 'jonas']", "{snow,jonas}"} {
		cases[list] = readCase{files: one("time,lat,lon,hashtags\n" + rowA + `,"` + list + `"`), want: one(postA + " #snow #jonas")}
	}
	checkAll(t, cases)
}

func TestReadLoadsOnlyWhatIsAskedFor(t *testing.T) {
	file := "id,user,text,time,lat,lon\n1,ann,#snow," + rowA + "\n2,bob,cold," + rowB + "\n2,bob,cold," + rowB
	for load, want := range map[throng.Load]string{
		throng.LoadAuthors:      "2 0 [] ",
		throng.LoadIDs:          "0 2 [] ",
		throng.LoadTags:         "0 0 [snow] ",
		throng.LoadUntaggedText: "0 0 [] cold",
		throng.LoadAll:          "2 2 [snow] #snowcold",
	} {
		p := mustRead(t, throng.ReadOptions{Load: load}, file).Regions[0].Posts
		if got := fmt.Sprintf("%d %d %v %s", len(p.Author), len(p.ID), p.TagNames, p.Text.All()); got != want || p.Len() != 2 {
			t.Errorf("load %b: got %q in %d posts, want %q", load, got, p.Len(), want)
		}
	}
}

func TestReadIgnoresTheOrderOfRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]string, 12000) // several pieces, over the end of daylight saving
	for i := range rows {
		rows[i] = fmt.Sprintf("%d,11/%d/2015 %d:%02d,%.2f,-74,feed%d,\"#t%d\n#t%d\"", random.IntN(300000), 1+i%2*12, random.IntN(3), random.IntN(60),
			40.7+random.Float64()/20, random.IntN(3), random.IntN(500), random.IntN(500))
	}
	var first *throng.Data
	for range 3 {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		data := mustRead(t, throng.ReadOptions{}, "id,time,lat,lon,source,text\n"+strings.Join(rows, "\n"))
		first = cmp.Or(first, data)
		got, want := data.Regions[0], first.Regions[0]
		if !slices.Equal(described(data), described(first)) || got.Extent != want.Extent || data.Input.Skipped["repeated id"] == 0 ||
			!slices.IsSorted(got.Posts.Time) || !slices.IsSorted(got.Posts.TagNames) || !slices.IsSorted(got.Posts.SourceNames) {
			t.Fatal("shuffled rows gave other posts")
		}
	}
}

func TestReadTellsOfEachSkippedRow(t *testing.T) {
	rows := []string{"id,time,lat,lon,text"}
	want := map[int]string{}
	for i, line := 0, 2; i < 20000; i++ {
		row := fmt.Sprintf("%d,%s,\"two\nlines\"", i, rowA)
		switch i {
		case 5, 19000:
			row = fmt.Sprintf("%d,soon,40.7,-74,", i)
			want[line] = "unreadable time " + row
		case 12000:
			row = fmt.Sprintf("%d,2016-01-23 14:05,48.85,2.35,", i)
			want[line] = "far from the other posts " + row
		}
		rows, line = append(rows, row), line+1+strings.Count(row, "\n")
	}
	got := map[int]string{}
	mustRead(t, throng.ReadOptions{OnSkip: func(s throng.Skip) error {
		got[s.Line] = s.Reason + " " + s.Row
		return nil
	}}, strings.Join(rows, "\n"))
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	readCase{files: one(strings.Join(rows, "\n")), options: throng.ReadOptions{Strict: true}, err: `line 12: unreadable time: "soon", and the reading is strict`}.check(t)
}

func TestReadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := throng.ReadOptions{Progress: func(string, int64, int64) { cancel() }}
	if _, err := throng.Read(ctx, one(saved(t, "posts.csv", plainHeader+strings.Repeat(rowA+"\n", 50000))), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func ExampleNewData() {
	noon := time.Date(2024, 7, 14, 10, 0, 0, 0, time.UTC)
	data, err := throng.NewData(throng.NewPosts([]throng.Post{
		{Time: noon, Lat: 48.8584, Lon: 2.2945, Author: "ann", Text: "Fireworks tonight #FêteNationale"},
		{Time: noon.Add(time.Minute), Lat: 48.8606, Lon: 2.3376, Author: "bob"},
		{Time: noon, Author: "cy"},
	}), throng.DefaultReadOptions())
	if err != nil {
		panic(err)
	}
	region := data.Regions[0]
	fmt.Println(region.Name, region.Zone, region.Posts.Len(), region.Posts.TagNames, data.Input.Skipped)
	// Output: paris Europe/Paris 2 [fêtenationale] map[no coordinates:1]
}
