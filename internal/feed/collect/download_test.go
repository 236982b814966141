package collect

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"
)

// downloadTrial serves whatever the text is at the time.
func downloadTrial(t *testing.T, text *string, o DownloadOptions) *trial {
	t.Helper()
	service := newStandIn(t, noon, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, *text) })
	o.URL = service.URL + "/calls.csv?api_key=" + url.QueryEscape(testKey)
	source, err := NewDownload(o)
	if err != nil {
		t.Fatal(err)
	}
	return newTrial(t, service, source, source.caller)
}

// window has a call in Berlin every ten minutes, for some time up to now. Its ids are the numbers of its rows.
func window(now time.Time, length time.Duration) string {
	text := "id;Datum;lat;lon;category\n0;2025-03-10 09:00;;;Lost\n"
	for at := now.Add(-length); at.Before(now); at = at.Add(10 * time.Minute) {
		text += fmt.Sprintf("%d;%s;52,5;13,4;Noise - Street\n", now.Sub(at)/time.Minute, at.Add(time.Hour).Format(time.DateTime))
	}
	return text
}

func TestOnlyWhatIsNewInAFileIsKept(t *testing.T) {
	text := window(noon, 6*time.Hour)
	tr := downloadTrial(t, &text, DownloadOptions{})
	if p := tr.want(36)[0]; p.Time != "2025-03-10T07:00:00+01:00" || fmt.Sprint(p.Tags) != "[noise_street]" || len(tr.service.requests) != 1 {
		t.Errorf("the first post is %+v, after %d requests", p, len(tr.service.requests))
	}
	// A late poll loses nothing while the file still reaches back to the last.
	for i, step := range []struct{ hours, posts, gaps int }{{2, 48, 0}, {12, 84, 1}} {
		tr.service.time = noon.Add(time.Duration(step.hours) * time.Hour)
		text = window(tr.service.time, 6*time.Hour)
		posts, poll := tr.want(step.posts), tr.polls[i+1]
		if len(poll.Gaps) != step.gaps || posts[len(posts)-3].Undercounted != (step.gaps > 0) || !poll.Through.Equal(tr.service.time.Add(-10*time.Minute)) {
			t.Errorf("after %d hours: %+v", step.hours, poll)
		}
	}
	cursor, _ := os.ReadFile(tr.path + ".cursor")
	if tr.skipped("no coordinates") != 1 || strings.Contains(string(cursor), "s3cret") {
		t.Errorf("the polls are %+v, and the cursor %s", tr.polls, cursor)
	}
}

func TestAFileWithAHistoryIsTakenWholeWithinTheSpan(t *testing.T) {
	text := "time,lat,lon,user,count\n2024-01-01 10:00,52.5,13.4,ann,1\n2025-03-01 10:00,52.5,13.4,ann,2\n2025-03-01 10:00,52.5,13.4,ann,2\n"
	tr := downloadTrial(t, &text, DownloadOptions{InputZone: time.UTC})
	if p := tr.want(2)[0]; p.Time != "2025-03-01T11:00:00+01:00" || p.Undercounted || *p.Count != 2 || p.User == "" || tr.skipped(faultOutOfSpan) != 1 {
		t.Errorf("got %+v and %+v", p, tr.polls)
	}
}

func TestAFileThatBreaksIsAnOutageOnlyOnceItHasWorked(t *testing.T) {
	text := "<html><title>Back soon</title></html>"
	tr := downloadTrial(t, &text, DownloadOptions{})
	if err := tr.run(); err == nil {
		t.Fatal("a web page was taken for posts")
	}
	text = window(noon, time.Hour)
	tr.want(6)
	tr.Every, tr.To = time.Minute, noon.Add(2*time.Minute)
	tr.service.faults[3], tr.service.faults[4] = answer(200, ""), answer(200, "time,lat,lon\n")
	tr.want(6)
	if tr.polls[1].Outage == nil || tr.polls[2].Outage != nil {
		t.Errorf("the polls are %+v", tr.polls)
	}
}

// No request is made here.
func TestAFeedCannotLeadIntoThePrivateNetwork(t *testing.T) {
	first, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://feed.example/file?key=1", nil)
	for address, want := range map[string]bool{
		"https://feed.example/other": true, "https://files.example/signed": true, "http://files.example/": false,
		"https://127.0.0.1/": false, "https://10.1.2.3/": false, "https://[::1]/": false, "https://localhost/": false, "https://intranet/": false,
	} {
		next, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		next.Header.Set("Referer", first.URL.String())
		if err := followDownloads(next, []*http.Request{first}); (err == nil) != want || next.Referer() != "" {
			t.Errorf("%s: %v, with the referer %q", address, err, next.Referer())
		}
	}
}
