package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
)

// Inspection is the document of an inspection.
func Inspection(in *throng.Inspection) Document {
	return Document{json: in, table: func(text *terminal) {
		text.files(in.Files)
		text.skipped(in)
		for _, region := range in.Regions {
			text.Linef("")
			text.profile(region, in.Gaps)
			if len(region.Stations) > 0 {
				text.stations(region.Stations)
			}
		}
		for _, note := range in.Notes {
			text.Linef("")
			text.Linef("Note: %s", note)
		}
	}}
}

func (t *terminal) entry(label, format string, args ...any) {
	t.Linef("  %-9s %s", label, fmt.Sprintf(format, args...))
}

// files describes each run of files that were read alike.
func (t *terminal) files(files []*throng.File) {
	for len(files) > 0 {
		first, alike, rows := files[0], 0, 0
		for _, file := range files {
			if file.Format != first.Format || file.TimeLayout != first.TimeLayout || !maps.Equal(file.Columns, first.Columns) {
				break
			}
			alike, rows = alike+1, rows+file.Rows
		}
		name := first.Name
		files = files[alike:]
		if alike > 1 {
			name += fmt.Sprintf(" and %s more like it", words.Count(alike-1))
		}
		t.Linef("%s", name)
		t.entry("Format", "%s, %s", first.Format, words.Plural(rows, "row"))
		var columns []string
		for _, part := range []string{"time", "time of day", "lat", "lon", "point", "station", "stations", "box", "coarse", "id", "user", "text", "tags", "source", "count"} {
			if column, ok := first.Columns[part]; ok {
				columns = append(columns, fmt.Sprintf("%s = %q", part, column))
			}
		}
		if rows > 0 {
			t.entry("Columns", "%s", strings.Join(columns, ", "))
			t.entry("Times", "%s", first.TimeLayout)
		}
	}
}

func (t *terminal) skipped(in *throng.Inspection) {
	t.Linef("")
	t.Linef("%s: %s used, %s skipped", words.Plural(in.Input.Rows, "row"), words.Count(in.Input.Posts), words.Count(in.Input.Rows-in.Input.Posts))
	for _, s := range in.Skipped {
		where := fmt.Sprintf("line %d", s.Line)
		if len(in.Files) > 1 {
			where += " of " + s.File
		}
		t.Linef("  %9s %s, first on %s", words.Count(s.Rows), s.Reason, where)
	}
}

func (t *terminal) profile(p throng.RegionProfile, gaps []throng.Gap) {
	const minute = "2006-01-02 15:04"
	if len(p.Stations) > 0 {
		t.Linef("%s: %s at %s", p.Name, words.Plural(p.Posts, "reading"), words.Plural(len(p.Stations), "station"))
	} else {
		t.Linef("%s: %s", p.Name, words.Plural(p.Posts, "post"))
	}
	t.entry("Span", "%s to %s, %s, in %s", p.First.Format(minute), p.Last.Format(minute), words.Plural(len(p.ByDay), "day"), p.Zone)
	area := fmt.Sprintf("%s by %s km", words.About(p.WidthM/1000), words.About(p.HeightM/1000))
	if p.Centre != nil {
		area += fmt.Sprintf(" around %.2f, %.2f", p.Centre.Lat, p.Centre.Lon)
	}
	if p.Outside > 0 {
		area += fmt.Sprintf("; %s beyond it", words.Count(p.Outside))
	}
	if p.Coarse > 0 {
		area += fmt.Sprintf("; %s with only a district or a city", words.Count(p.Coarse))
	}
	t.entry("Area", "%s", area)
	t.byDay(p.ByDay)
	if busiest := slices.Max(p.ByHour[:]); busiest > 0 {
		t.entry("By hour", "%s  most at %02d:00", bars(p.ByHour[:], 2), slices.Index(p.ByHour[:], busiest))
		t.entry("", "%-12s%-12s%-12s%s", "00", "06", "12", "18")
	}
	t.entry("Gaps", "%s", gapList(p.Name, gaps))
	t.entry("Pile-ups", "%s", pointList(p.PileUps))
	switch a := p.Authors; {
	case len(p.Stations) > 0:
	case a == nil:
		t.entry("Authors", "none, so posts are counted in place of people")
	default:
		t.entry("Authors", "%s; the heaviest has %.1f%% of the posts, the ten heaviest %.1f%%", words.Count(a.Count), 100*a.TopShare, 100*a.TopTenShare)
	}
	t.tagProfile(p)
	label := "Supports"
	for _, s := range p.Supports {
		answer := map[bool]string{true: "yes", false: "no"}[s.Supported]
		t.entry(label, "%-9s %s", s.Method, strings.TrimSuffix(answer+", "+s.Detail, ", "))
		label = ""
	}
}

// byDay draws a bar for each day, or for each few days of a long span.
func (t *terminal) byDay(days []int) {
	const widest = 64
	step := (len(days) + widest - 1) / widest
	if step > 3 {
		step = (step + 6) / 7 * 7 // whole weeks keep the weekly rhythm out of it
	}
	var means []int
	for run := range slices.Chunk(days, step) {
		sum := 0
		for _, posts := range run {
			sum += posts
		}
		means = append(means, (sum+len(run)-1)/len(run))
	}
	t.entry("By day", "%s", bars(means, 1))
	scale := ""
	if step > 1 {
		scale = fmt.Sprintf("; a bar is %d days", step)
	}
	t.entry("", "from %s to %s a day%s", words.Count(slices.Min(days)), words.Count(slices.Max(days)), scale)
}

// bars draws counts from zero up to the largest. Only zero is a dot.
func bars(counts []int, width int) string {
	levels, most := []rune("·▁▂▃▄▅▆▇█"), max(slices.Max(counts), 1)
	var chart strings.Builder
	for _, count := range counts {
		chart.WriteString(strings.Repeat(string(levels[(count*(len(levels)-1)+most-1)/most]), width))
	}
	return chart.String()
}

func gapList(region string, all []throng.Gap) string {
	gaps := slices.DeleteFunc(slices.Clone(all), func(gap throng.Gap) bool { return gap.Region != region })
	if len(gaps) == 0 {
		return "none"
	}
	var total time.Duration
	longest := gaps[0]
	for _, gap := range gaps {
		total += gap.End.Sub(gap.Start)
		if gap.End.Sub(gap.Start) > longest.End.Sub(longest.Start) {
			longest = gap
		}
	}
	return fmt.Sprintf("%s, %s hours in all; the longest is %s", words.Count(len(gaps)), words.About(total.Hours()),
		shortSpan(longest.Start, longest.End))
}

func pointList(points []throng.Point) string {
	const shown = 3
	if len(points) == 0 {
		return "none"
	}
	var list []string
	for _, point := range points[:min(len(points), shown)] {
		list = append(list, fmt.Sprintf("%.4f, %.4f", point.Lat, point.Lon))
	}
	if len(points) > shown {
		list = append(list, fmt.Sprintf("and %d more", len(points)-shown))
	}
	return strings.Join(list, "; ") + " (posts there count only citywide)"
}

func (t *terminal) tagProfile(p throng.RegionProfile) {
	if p.Tags == 0 {
		t.entry("Tags", "none")
		return
	}
	t.entry("Tags", "%s, on %.0f%% of the posts", words.Count(p.Tags), 100*float64(p.Tagged)/float64(p.Posts))
	for row := range slices.Chunk(p.TopTags, 4) {
		var tags []string
		for _, tag := range row {
			tags = append(tags, fmt.Sprintf("#%s %s", tag.Tag, words.Count(tag.Posts)))
		}
		t.entry("", "%s", strings.Join(tags, "  "))
	}
}
