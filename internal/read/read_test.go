package read

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestHashtags(t *testing.T) {
	for text, want := range map[string]string{
		"#Snow, #snow! (#NYC_2016) #1 #_":           "snow nyc_2016",
		"#café #cafe\u0301 #CAFÉ":                   "café",
		"我在#香港 #हिन्दी ＃全角 #ＡＢＣ #İzmir #Straße":     "香港 हिन्दी 全角 abc izmir strasse",
		"#话题#今天很好 #NBA#总决赛#其他#":                     "话题 nba 其他",
		"#one#two #東京#ラーメン #香港#旅行#美食":               "one two 東京 ラーメン 香港 旅行 美食",
		"https://a.com/b#part a.com/#part page#top": "",
		"it&#39;s &#x27; C# #️⃣ #love❤️ 😀#joy":      "love joy",
		"http://t.co/x\n#next wow...#yes":           "next yes",
	} {
		if got := strings.Join(Hashtags(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBodyDrawsNoConclusionFromOneBatch(t *testing.T) {
	result, err := Body(t.Context(), strings.NewReader("time,lat,lon\n2016-01-23 00:00,1,2\n2016-01-24 00:00,1,2\n"+strings.Repeat("2016-01-24,,\n", 5)), Options{})
	if err != nil || result.Posts.Len() != 2 || result.Skipped["no coordinates"] != 5 || len(result.Notes) > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	if result, err = Body(t.Context(), strings.NewReader(""), Options{}); err != nil || result.Rows != 0 {
		t.Errorf("an empty body: got %+v, %v", result, err)
	}
}

func TestRepeatsAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys, want := make([]uint64, 20000), map[uint64][]int32{}
	for row := range keys {
		keys[row] = hashSerial(random.Uint64N(50000)) * uint64(min(row%10, 1))
		want[keys[row]] = append(want[keys[row]], int32(row))
	}
	maps.DeleteFunc(want, func(key uint64, rows []int32) bool { return key == 0 || len(rows) < 2 })
	got := map[uint64][]int32{}
	for rows := range repeats(keys) {
		got[keys[rows[0]]] = slices.Clone(rows)
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %d sets of repeats, want %d", len(got), len(want))
	}
}

func BenchmarkBody(b *testing.B) {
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
					if _, err := Body(b.Context(), strings.NewReader(body.String()), Options{Load: LoadAll}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "posts/s")
			})
		}
	}
}
