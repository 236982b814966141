package report

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// season is houston with three routine games, a lull that a holiday explains, and the fair, which is weakest, as its only surprise.
func season(t *testing.T) *throng.Result {
	result := houston(t)
	game, storm, fair := result.Events[0], result.Events[1], result.Events[2]
	game.Novelty, game.Because, game.Site = event.Routine, "like 2 others here", "game"
	storm.Novelty, storm.Because, storm.Holiday = event.Explained, "Labor Day", "Labor Day"
	fair.Novelty, fair.Because = event.Surprise, "far larger than most"
	second := game
	second.ID, second.Place, second.Venue = "second", "The Dome", "The Dome"
	third := second
	third.ID = "third"
	result.Events = []throng.Event{game, storm, second, third, fair}
	return result
}

func TestTheTableLeadsWithSurprises(t *testing.T) {
	want := `
Surprises:
#  WHEN                WHERE         KIND   POSTS  USUAL       ONCE IN  ABOUT         BECAUSE
5  Tue 12 Sep all day  near Midtown  surge     30    0.2  new  45 days  rides, candy  far larger than most

4 events that came as no surprise, by place:
WHERE     WHAT              THE STRONGEST           POSTS  USUAL  BECAUSE
The Dome  3 routine crowds  Sun 10 Sep 10:00-15:30    171    4.2  like 2 others here
citywide  1 explained lull  Tue  5 Sep 06:00, 54 h  1,200  3,000  Labor Day
To list them, add --novelty explained,routine.
`
	if got := render(t, Detection(season(t), nil, 20), Options{Spell: asFlag}); !strings.Contains(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	quiet := season(t)
	quiet.Events = quiet.Events[:4]
	if got := render(t, Detection(quiet, nil, 1), Options{Format: FormatTable}); !strings.Contains(got, "\nNo surprises.\n") || !strings.Contains(got, "and 1 more at 1 other place.") {
		t.Errorf("got:\n%s", got)
	}
}

func TestATableThatListsEveryEventGivesItsNovelty(t *testing.T) {
	for want, table := range map[string]string{
		"routine explained routine routine surprise": render(t, Detection(season(t), nil, 20), Options{Format: FormatTable, Unfolded: true}),
		"surprise explained routine routine routine": render(t, Detection(season(t), nil, 0), Options{Format: FormatTable}),
	} {
		got := slices.DeleteFunc(strings.Fields(table), func(word string) bool { return !slices.Contains(event.NoveltyNames(), word) })
		if strings.Join(got, " ") != want {
			t.Errorf("want %s in:\n%s", want, table)
		}
	}
}

func TestFilesHaveNoveltyAfterTheOlderColumns(t *testing.T) {
	document := Detection(season(t), nil, 1)
	rows := must(csv.NewReader(strings.NewReader(render(t, document, Options{Format: FormatCSV}))).ReadAll())
	const status = 25
	for i, want := range []string{
		"status|novelty|because|holiday|venue|site|place_id|district_id", "|routine|like 2 others here|||game||",
		"|explained|Labor Day|Labor Day||||", "|routine|like 2 others here||The Dome|game||",
	} {
		if got := strings.Join(rows[i][status:], "|"); got != want {
			t.Errorf("row %d ends in %q, want %q", i, got, want)
		}
	}
	for _, format := range []Format{FormatJSON, FormatGeoJSON} {
		for _, want := range []string{`"novelty":"explained"`, `"because":"Labor Day"`, `"holiday":"Labor Day"`} {
			if !strings.Contains(render(t, document, Options{Format: format}), want) {
				t.Errorf("%s lacks %s", format, want)
			}
		}
	}
}

func TestThePageFoldsWhatIsNoSurprise(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(season(t), nil, 0), "")
	b.lists("fair")
	b.sees(".fold", "The Dome", "3 routine crowds")
	b.sees(".list", "1 explained lull: Labor Day")
	b.click(".fold")
	b.lists("fair game second third")
	b.do(chromedp.Focus(chromedp.CSS(".event")), chromedp.KeyEvent(kb.ArrowDown))
	b.sees(".detail .novelty", "Routine: like 2 others here")
	b.click(".fold")
	b.lists("fair")
	b.await(`!document.querySelector(".detail")`)

	b.run(`location.hash = "event=storm"`) // as the map and an alert do
	b.lists("fair storm")
	b.click(".chip[name=routine]")
	b.lists("game second third")
	for address, ids := range map[string]string{"order=strongest": "game storm second third fair", "find=labor": "storm", "novelty=surprise,explained": "storm fair"} {
		b.run(fmt.Sprintf(`location.hash = %q`, address))
		b.lists(ids)
	}
}

func TestThePageFoldsNothingThatIsGoingOnAndKeepsTextAsText(t *testing.T) {
	result := season(t)
	result.Events[2].Ongoing = true
	result.Events[0].Place, result.Events[0].Because, result.Events[0].Site = markup, markup, `"]`+markup
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.lists("second fair")
	b.sees(".fold", markup)
	b.click(".fold")
	b.click(".event[data-id=game]")
	b.sees(".detail .novelty", markup)
	b.do(chromedp.EmulateViewport(320, 640))
	b.await(`innerWidth === 320 && document.documentElement.scrollWidth <= 320 && !document.querySelector("img") && !window.ran`)
}
