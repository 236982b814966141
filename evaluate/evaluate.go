// Package evaluate scores the detector and the published methods against known
// events, and measures the detector's sensitivity by planting crowds.
package evaluate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// Detect is the name of the detector among the methods.
const Detect = "detect"

// Methods returns the names of all that can be scored.
func Methods() []string { return []string{Detect, "entropy", "clusters", "moran"} }

// Options says what to measure. Each of Known, Gaps, Sweep and Plant adds a part to the report.
type Options struct {
	Known   []throng.Known
	Methods []string // those to score against Known; the published ones run with their defaults
	PerDay  float64
	Gaps    []throng.Known // spans in which the data is known to be missing
	Sweep   *Grid
	Plant   *PlantOptions
	Detect  throng.DetectOptions
}

// DefaultOptions scores every method.
func DefaultOptions() Options {
	return Options{Methods: Methods(), PerDay: DefaultPerDay, Detect: throng.DefaultDetectOptions()}
}

// Validate says what is wrong with the options, if anything.
func (o Options) Validate() error {
	for i, name := range o.Methods {
		if !slices.Contains(Methods(), name) || slices.Contains(o.Methods[:i], name) {
			return fmt.Errorf("cannot compare %q; choose from %s, each once", name, strings.Join(Methods(), ", "))
		}
	}
	if !(o.PerDay > 0 && o.PerDay <= 1e6) {
		return errors.New("the number of events a day must be above 0 and at most a million")
	}
	if o.Sweep != nil {
		if err := o.Sweep.Validate(); err != nil {
			return err
		}
	}
	if o.Plant != nil {
		return o.Plant.Validate()
	}
	return nil
}

// Report is an evaluation.
type Report struct {
	Schema  int                 `json:"schema"`
	Input   throng.Input        `json:"input"`
	Regions []throng.RegionInfo `json:"regions"`
	Notes   []string            `json:"notes,omitempty"`

	PerDay  float64        `json:"per_day"`
	Known   []throng.Known `json:"known,omitempty"`
	Methods []Method       `json:"methods,omitempty"`
	Days    []RankedDay    `json:"days,omitempty"`

	GapShare    *float64     `json:"gap_share,omitempty"`
	Sweep       []Setting    `json:"sweep,omitempty"`
	Sensitivity *Sensitivity `json:"sensitivity,omitempty"`
}

// Method is one method's score.
type Method struct {
	Name string `json:"method"`
	Score
}

// RankedDay puts the methods' ranks of one date side by side.
type RankedDay struct {
	Date  event.Date `json:"date"`
	Ranks []int      `json:"ranks"`           // in the order of Report.Methods; 0 is no score
	Known []string   `json:"known,omitempty"` // the known events that start that day
}

// Run evaluates the data. Sweeps and planting use its largest region.
func Run(ctx context.Context, data *throng.Data, o Options) (*Report, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if o.Sweep != nil && len(specialDays(o.Known)) == 0 {
		return nil, errors.New("a sweep ranks days, so it needs known events that have no place")
	}
	r := &Report{Schema: throng.Schema, Input: data.Input, Notes: slices.Clone(data.Notes), PerDay: o.PerDay, Known: o.Known}
	if err := r.scoreMethods(ctx, data, o); err != nil {
		return nil, err
	}
	var err error
	largest := &throng.Data{Input: data.Input, Regions: data.Regions[:1]}
	if o.Sweep != nil {
		r.Sweep, err = sweep(ctx, largest, o.Known, *o.Sweep)
		if err != nil {
			return nil, err
		}
	}
	if o.Plant != nil {
		err = r.measureSensitivity(ctx, largest.Regions[0], *o.Plant, o.Detect)
		if err != nil {
			return nil, err
		}
	}
	if r.Regions == nil {
		return nil, fmt.Errorf("nothing was measured. %s", strings.Join(r.Notes[len(data.Notes):], "; "))
	}
	r.noteOutsiders()
	return r, nil
}

func (r *Report) scoreMethods(ctx context.Context, data *throng.Data, o Options) error {
	for _, name := range Methods() {
		scores, findsGaps := o.Known != nil && slices.Contains(o.Methods, name), o.Gaps != nil && name == Detect
		if !scores && !findsGaps {
			continue
		}
		result, err := runMethod(ctx, name, data, o.Detect)
		if err != nil && (name == Detect || len(o.Methods) == 1 || ctx.Err() != nil) {
			return fmt.Errorf("%s: %w", name, err)
		} else if err != nil { // the others can still be compared
			r.Notes = append(r.Notes, fmt.Sprintf("%s is left out: %v", name, err))
			continue
		}
		r.describe(name, result.Regions, result.Notes[len(data.Notes):])
		if scores && name != Detect && !couldJudge(result) {
			r.Notes = append(r.Notes, name+" is left out: it could not run on these posts")
		} else if scores {
			r.Methods = append(r.Methods, Method{name, ScoreResult(result, knownFor(name, o.Known), o.PerDay)})
		}
		if findsGaps {
			r.GapShare = new(GapShare(result, o.Gaps))
		}
	}
	r.rankDays()
	return nil
}

func couldJudge(result *throng.Result) bool {
	return len(result.Events) > 0 || slices.ContainsFunc(result.Days, func(day throng.Day) bool { return day.Score != nil })
}

// knownFor returns the list as a method is held to it. An event of moran is
// always a whole day, so no limit on a match's length may be shorter than that.
func knownFor(method string, list []throng.Known) []throng.Known {
	const longestDayHours = 25
	if method != "moran" {
		return list
	}
	list = slices.Clone(list)
	for i, k := range list {
		if k.LongestHours > 0 {
			list[i].LongestHours = max(k.LongestHours, longestDayHours)
		}
	}
	return list
}

// describe keeps the regions and settings of the first run, and the notes of each.
func (r *Report) describe(method string, regions []throng.RegionInfo, notes []string) {
	if r.Regions == nil {
		r.Regions = regions
		for i := range regions {
			regions[i].Timeline = nil
		}
	}
	for _, note := range notes {
		note = method + ": " + note
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

func runMethod(ctx context.Context, name string, data *throng.Data, detect throng.DetectOptions) (*throng.Result, error) {
	detect.Progress.Report(name, 0, 0)
	switch name {
	case "entropy":
		result, err := throng.Entropy(ctx, data, throng.DefaultEntropyOptions())
		if err != nil {
			return nil, err
		}
		return &result.Result, nil
	case "clusters":
		result, err := throng.Clusters(ctx, data, throng.DefaultClustersOptions())
		if err != nil {
			return nil, err
		}
		return &result.Result, nil
	case "moran":
		result, err := throng.Moran(ctx, data, throng.DefaultMoranOptions())
		if err != nil {
			return nil, err
		}
		return &result.Result, nil
	}
	return throng.Detect(ctx, data, detect)
}

// rankDays lists every date of the largest region.
func (r *Report) rankDays() {
	if len(r.Methods) == 0 {
		return
	}
	names := map[event.Date][]string{}
	for _, k := range r.Known {
		names[dateOf(k.Start)] = append(names[dateOf(k.Start)], k.Name)
	}
	for date := dateOf(r.Regions[0].First); date <= dateOf(r.Regions[0].Last); date++ {
		day := RankedDay{Date: date, Known: names[date]}
		for _, m := range r.Methods {
			day.Ranks = append(day.Ranks, m.ranks[date])
		}
		r.Days = append(r.Days, day)
	}
}

// noteOutsiders warns of known events that no method could find.
func (r *Report) noteOutsiders() {
	var names []string
	for _, k := range r.Known {
		if !slices.ContainsFunc(r.Regions, func(in throng.RegionInfo) bool { return k.End.After(in.First) && !k.Start.After(in.Last) }) {
			names = append(names, k.Name)
		}
	}
	if len(names) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%d of the %d known events lie outside the dates of the posts and count as missed, such as %q.",
			len(names), len(r.Known), names[0]))
	}
}
