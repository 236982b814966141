package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/table"
)

func TestEachRowIsAPostOrASkip(t *testing.T) {
	plan, err := columns.Find(columns.Sample{Names: []string{"time", "lat", "lon", "text"}, Values: func(int) [][]byte { return nil }}, new(columns.Choices))
	if err != nil {
		t.Fatal(err)
	}
	var c Converter
	var part Part
	job := Job{Plan: plan, Tags: &Vocabulary{Normal: post.NormalTag}, Sources: new(Vocabulary), WithTags: true}
	err = c.Convert(t.Context(), job, &part, func() error {
		c.Reset(nil, 4)
		for line, row := range []string{"2016-01-23T19:05:00Z,1.5,2,#A #a", "soon,1,2,#b", "2016-01-23T19:06:00Z,0,0,", "2016-01-23 19:07,3,4,#c"} {
			cells := c.AddRow(table.Row{Line: int32(line)})
			for i, cell := range strings.Split(row, ",") {
				c.Data = append(c.Data, cell...)
				cells[i] = c.Since(len(c.Data) - len(cell))
			}
		}
		return c.Flush()
	})
	got := fmt.Sprintf("%v %d %v %v %v %v %v", part.Time, part.Flags, part.Tags.Items, job.Tags.Names, part.Marks, part.Skips, err)
	if want := `[1453575900 1453576020] [0 2] [0 1] [a c] [{0 0} {1 3}] [unreadable time: "soon" coordinates 0, 0: "0 0"] <nil>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
