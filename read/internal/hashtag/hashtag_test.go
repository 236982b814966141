package hashtag

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/throng/throng/post"
)

func inText(text string) []string { return Normal(AppendFromText(nil, []byte(text))) }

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
		"#mini trip# 出发 #真心、诚心#早 #气温达38℃#":          "mini_trip 真心、诚心 气温达38°c",
		"day 6#秋天来了# #城市马拉松[超话]# 加油":                "秋天来了 城市马拉松",
		"#香港 好玩 #旅行":                                "香港 旅行",
		"#food 好好食#hk":                              "food hk",
		"#coding in C# today":                       "coding",
		"学C#和F#":                                    "",
	} {
		if got := strings.Join(inText(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzHashtags(f *testing.F) {
	for _, seed := range []string{"#a #B_1,#café", "＃全角 #话题#好", "http://a.b/#c &#39;", `["a b",{"tag":"c"}]`, "#हिन्दी #İz"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tags := range [][]string{inText(text), Normal(AppendListed(nil, []byte(text)))} {
			for i, tag := range tags {
				if tag == "" || !utf8.ValidString(tag) || strings.ContainsAny(tag, "# \n\x1b") || slices.Index(tags, tag) != i {
					t.Fatalf("got %q", tags)
				}
			}
		}
		if before := inText(text); len(before) < 100 && len(text) < 200 && !slices.Contains(inText(text+" #last"), "last") {
			t.Fatal("the text hides a tag that follows it")
		}
	})
}

func FuzzATextKeepsItsWordsWithoutItsHashtags(f *testing.F) {
	for _, text := range []string{"so loud #gig #live tonight", "#first at#home #a/b @you #café\u00a0now 看 #x 看看", " # #"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		bare := AppendWithout(nil, text)
		if !slices.EqualFunc(post.AppendWords(nil, text), post.AppendWords(nil, bare), func(a, b post.Word) bool { return a.Hash == b.Hash }) || bytes.Contains(bare, []byte(" #gig ")) {
			t.Errorf("%q became %q", text, bare)
		}
	})
}
