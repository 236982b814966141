package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
)

// export is a made-up file in the shape of a real one, and what must come of it.
type export struct {
	File, First, Last, Zone, Note, Error string
	Flags                                []string
	Posts, Tags                          int
	Authors, Coarse                      bool
	TopTag                               string `json:"top_tag"`
	RareEvents                           *int   `json:"rare_events"`
}

// refused are the exports that may be read or refused, and that Throng refuses.
var refused = map[string]string{"month-starts.csv": "months", "points.gpkg": "GeoPackage, which is not read; convert it with GDAL: ogr2ogr"}

func TestAwkwardExports(t *testing.T) {
	text, err := os.ReadFile("testdata/cases/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var exports []export
	if err := json.Unmarshal(text, &exports); err != nil {
		t.Fatal(err)
	}
	for _, want := range exports {
		t.Run(want.File, want.check)
	}
}

func (want export) check(t *testing.T) {
	args := append([]string{filepath.Join("testdata/cases", want.File)}, want.Flags...)
	inspection, said, err := runJSON[throng.Inspection](t, "inspect", args...)
	if words := cmp.Or(want.Error, refused[want.File]); words != "" || err != nil {
		if err == nil || words == "" || !strings.Contains(explain(err, nil), words) {
			t.Fatalf("got error %v, want %q", err, words)
		}
		return
	}
	region := inspection.Regions[0]
	for what, holds := range map[string]bool{
		"first":   want.First == "" || want.First == region.First.Format(time.RFC3339),
		"last":    want.Last == "" || want.Last == region.Last.Format(time.RFC3339),
		"zone":    want.Zone == "" || want.Zone == region.Zone,
		"posts":   want.Posts == 0 || want.Posts == inspection.Input.Posts,
		"tags":    want.Tags == 0 || want.Tags == region.Tags,
		"authors": !want.Authors || region.Authors != nil,
		"coarse":  !want.Coarse || region.Coarse > 0,
		"top tag": strings.Contains(fmt.Sprint(region.TopTags), strings.ReplaceAll(want.TopTag, " ", "_")),
		"note":    strings.Contains(said, want.Note),
	} {
		if !holds {
			t.Errorf("the %s is wrong in %+v; it said %q", what, region, said)
		}
	}
	if want.RareEvents != nil {
		result, _, err := runJSON[throng.Result](t, "detect", args...)
		rare := slices.DeleteFunc(result.Events, func(e throng.Event) bool { return e.RecurrenceDays < 365 })
		if err != nil || len(rare) != *want.RareEvents {
			t.Errorf("got %d rare events, %v", len(rare), err)
		}
	}
}
