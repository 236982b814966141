package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/post"
)

// collected runs a collector twice against a stand-in, and reads back what it wrote.
func collected(t *testing.T, standIn http.HandlerFunc, args string) *throng.Posts {
	t.Helper()
	server, path := httptest.NewServer(standIn), filepath.Join(t.TempDir(), "posts.jsonl")
	defer server.Close()
	args = strings.ReplaceAll(args, "URL", server.URL) + " --area 52.52,13.405,15km --from 2025-03-01 --to 2025-03-02"
	for _, want := range []string{"Collected 1 new post,", "Collected 0 new posts,"} {
		var told strings.Builder
		root := newRootCommand()
		root.SetErr(&told)
		root.SetArgs(append(strings.Fields(args), "-o", path))
		if err := root.ExecuteContext(t.Context()); err != nil || !strings.Contains(told.String(), want) {
			t.Fatalf("got %v and %q, want %q", err, told.String(), want)
		}
	}
	data, err := throng.Read(t.Context(), []string{path}, throng.DefaultReadOptions())
	if err != nil {
		t.Fatal(err)
	}
	posts := data.Regions[0].Posts
	const quarterPastEight = 1740856500 // on 1 March 2025 in Berlin
	if data.Input.Rows != 1 || posts.Time[0] != quarterPastEight || posts.Point(0) != (throng.Point{Lat: 52.5, Lon: 13.4}) {
		t.Fatalf("read back %+v", posts)
	}
	return posts
}

func TestCollectedCallsReadBack(t *testing.T) {
	posts := collected(t, func(w http.ResponseWriter, r *http.Request) {
		row := `{":id": "row-a", "at": "2025-03-01T20:15:00.000", "latitude": "52.5", "longitude": "13.4", "type": "Aid Response"}`
		if strings.Contains(r.FormValue("$where"), "row-a") {
			row = ""
		}
		fmt.Fprint(w, "["+row+"]")
	}, "collect socrata URL/resource/abcd-1234.json --time at --tags type")
	if !slices.Equal(posts.TagNames, []string{"aid_response"}) || posts.AuthorOf(0) != 0 || posts.Is(0, post.Coarse) {
		t.Errorf("read back %+v", posts)
	}
}

func TestCollectedPhotosReadBack(t *testing.T) {
	t.Setenv(flickrKeyVariable, "key")
	posts := collected(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"stat": "ok", "photos": {"pages": 1, "total": 1, "photo": [{"id": "7", "owner": "1@N01", "tags": "gate night",
			"latitude": 52.5, "longitude": 13.4, "accuracy": "10", "dateupload": "1740860000", "datetaken": "2025-03-01 20:15:00"}]}}`)
	}, "collect flickr --url URL")
	if !slices.Equal(posts.TagNames, []string{"gate", "night"}) || posts.AuthorOf(0) == 0 || !posts.Is(0, post.Coarse) {
		t.Errorf("read back %+v", posts)
	}
}
