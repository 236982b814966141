package throng

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/read"
)

type (
	// Posts is a table of posts, held as columns.
	Posts = post.Posts
	// Point is a place in WGS 84 degrees.
	Point = geo.Point
	// Progress is told how far a stage of long work has come. It may be nil.
	Progress = progress.Func
)

// Data is a set of posts, split into regions, with an account of where they came from.
type Data struct {
	Input   Input
	Regions []Region // largest first
	// Notes are things that the user should be told, such as that the times could be in UTC.
	Notes []string

	reading *read.Result // if the rows were kept
}

// Input accounts for every row: Rows equals Posts plus the sum of Skipped.
type Input struct {
	Rows    int            `json:"rows"`
	Posts   int            `json:"posts"`
	Skipped map[string]int `json:"skipped"`
}

// Region is the posts of one city, in time order. It shares nothing with other regions.
type Region struct {
	Name  string
	Zone  *time.Location
	Posts *Posts
	// Extent is the area that grids span: the one given, or else one that strays cannot stretch.
	Extent geo.Extent
	// Until is where [ReadOptions.To] cut the posts off, or else the zero time.
	Until time.Time
}

// check returns what is wrong with data that a program has put together itself.
func (d *Data) check() error {
	for _, region := range d.Regions {
		switch {
		case region.Posts == nil || region.Posts.Len() == 0:
			return fmt.Errorf("the region %q has no posts", region.Name)
		case region.Zone == nil:
			return fmt.Errorf("the region %q has no time zone", region.Name)
		case !slices.IsSorted(region.Posts.Time):
			return fmt.Errorf("the posts of the region %q are not in time order", region.Name)
		}
	}
	if len(d.Regions) == 0 {
		return errors.New("the data has no region")
	}
	return nil
}

func (r Region) input() paper.Input {
	return paper.Input{Posts: r.Posts, Zone: r.Zone, Extent: r.Extent}
}
