package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/page"
)

const (
	// maxReportBytes leaves room for the page's own code in a file of under 10 MB.
	maxReportBytes = 7_000_000
	// leanest is how far a page's detail may be divided to make it fit.
	leanest = 64

	maxStations = 2000
	maxEvents   = 4000
	maxCurves   = 1500
	maxSites    = 1000
	// maxProfileHours is shared by the profiles.
	maxProfileHours = 2_000_000
)

// webPage is what a web page shows. Each part that is set becomes a tab.
type webPage struct {
	// Data gives the map its backdrop. Only counts of cells with enough people behind them are embedded.
	Data *throng.Data

	Detection  *throng.Result
	Entropy    *throng.EntropyResult
	Clusters   *throng.ClustersResult
	Topics     *throng.TopicsResult
	Moran      *throng.MoranResult
	Evaluation *evaluate.Report
	Forecast   *throng.ForecastResult
	Places     *throng.PlacesResult

	opens string // the tab to open on, if not that of the leading result
}

// pageReport is the Report of web/src/model.ts.
type pageReport struct {
	throng.Result
	Opens      string                   `json:"opens"`
	Backdrops  map[string]page.Backdrop `json:"backdrops"`
	Methods    map[string]*pageMethods  `json:"methods"`
	Evaluation *evaluate.Report         `json:"evaluation,omitempty"`
	Forecasts  []pageForecast           `json:"forecasts,omitempty"`
	Places     []event.Site             `json:"places,omitempty"`
	// Profiles is their JSON, deflated. The page unpacks it when it is first wanted.
	Profiles []byte                  `json:"profiles,omitempty"`
	Spreads  map[string]event.Spread `json:"spreads,omitempty"`
	// MethodNotes are by the tab that shows them.
	MethodNotes map[string][]string `json:"method_notes"`
	Title       string              `json:"title,omitempty"`
}

// write halves the detail until the page is small enough to send to a colleague.
func (p *webPage) write(w io.Writer, options Options) error {
	backdrops := map[string]page.Backdrop{}
	if p.Data != nil && (p.Detection != nil || p.Entropy != nil || p.Clusters != nil || p.Moran != nil) {
		for _, region := range p.Data.Regions {
			backdrops[region.Name] = page.NewBackdrop(region, len(p.Data.Regions))
		}
	}
	for thrift := 1; ; thrift *= 2 {
		report := p.report(thrift)
		report.Backdrops, report.Title = backdrops, options.Title
		encoded, err := json.Marshal(report)
		if err != nil {
			return err
		}
		if len(encoded) <= maxReportBytes || thrift == leanest {
			return page.Write(w, encoded, options.Basemap)
		}
	}
}

// report returns what the page holds, with each limit on its detail divided by thrift.
func (p *webPage) report(thrift int) pageReport {
	report := pageReport{Evaluation: p.Evaluation, MethodNotes: p.methodNotes()}
	report.Result, report.Opens = p.leading()
	report.Methods = p.methods(thrift * max(len(report.Regions), 1))
	report.Notes, report.Earlier = slices.Clone(report.Notes), nil

	if p.Forecast != nil {
		report.addForecasts(p.Forecast.Forecasts, thrift)
	}
	report.trimEffects(thrift)
	if p.Places != nil {
		report.addPlaces(p.Places, thrift)
	}
	report.Opens = cmp.Or(p.opens, report.Opens)
	all := len(report.Events)
	report.Events = slices.Clone(report.Events[:min(all, maxEvents/thrift)])
	if len(report.Events) < all {
		report.Notes = append(report.Notes, fmt.Sprintf("This page holds the strongest %s of %s events; JSON and CSV hold them all.",
			words.Count(len(report.Events)), words.Count(all)))
	}
	for i := range report.Events {
		e := &report.Events[i]
		e.Kind = cmp.Or(e.Kind, "oddity") // entropy cannot tell more from fewer
		if i >= maxCurves/thrift {
			e.Curve = nil
		}
	}
	report.Regions = slices.Clone(report.Regions)
	for i := range report.Regions {
		if stations := report.Regions[i].Stations; len(stations) > maxStations/thrift {
			report.Regions[i].Stations = stations[:maxStations/thrift]
			report.Notes = append(report.Notes, fmt.Sprintf("This page holds the first %s of %s stations; JSON and CSV hold them all.",
				words.Count(maxStations/thrift), words.Count(len(stations))))
		}
		report.Regions[i].Timeline = coarser(report.Regions[i].Timeline, maxTimelineSteps/thrift/len(report.Regions))
	}
	return report
}

// MaxSpreads is for how many citywide events a page has room for a map.
const MaxSpreads = 160

// ProfilesFor returns how many profiles of places, and of squares, a page of the data has room for.
func ProfilesFor(data *throng.Data) int {
	const most, fewest = 300, 20
	times := data.Regions[0].Posts.Time
	return min(max(maxProfileHours/2/int((times[len(times)-1]-times[0])/3600+1), fewest*len(data.Regions)), most*len(data.Regions))
}

func (r *pageReport) addPlaces(result *throng.PlacesResult, thrift int) {
	for i, site := range result.Places {
		if i < maxSites/thrift || site.District {
			site.Week = nil // the profiles have it
			r.Places = append(r.Places, site)
		}
	}
	if len(r.Places) < len(result.Places) {
		r.Notes = append(r.Notes, fmt.Sprintf("This page holds the busiest %s of %s places; throng places lists them all.",
			words.Count(len(r.Places)), words.Count(len(result.Places))))
	}
	r.Spreads = map[string]event.Spread{}
	for _, e := range result.Events {
		if spread, has := result.Spreads[e.ID]; has && len(r.Spreads) < MaxSpreads/thrift {
			r.Spreads[e.ID] = spread
		}
	}
	var profiles []event.Profile
	taken := map[bool]int{}
	for _, profile := range result.Profiles {
		isTile := profile.Name == ""
		taken[isTile]++
		if taken[isTile]*thrift <= len(result.Profiles) {
			profiles = append(profiles, profile)
		}
	}
	// These write plain numbers to memory, which cannot fail.
	var packed bytes.Buffer
	deflater, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_ = json.NewEncoder(deflater).Encode(pageProfiles(profiles, thrift))
	_ = deflater.Close()
	r.Profiles = packed.Bytes()
}

// leading returns the result that gives the page its events, days and notes, and the tab that shows it.
func (p *webPage) leading() (result throng.Result, tab string) {
	switch {
	case p.Detection != nil:
		return *p.Detection, "events"
	case p.Entropy != nil:
		return p.Entropy.Result, "entropy"
	case p.Clusters != nil:
		return p.Clusters.Result, "clusters"
	case p.Moran != nil:
		return p.Moran.Result, "moran"
	case p.Topics != nil:
		return p.Topics.Result, "topics"
	case p.Forecast != nil:
		return eventless(p.Forecast.Input, p.Forecast.Regions, p.Forecast.Notes), "forecast"
	}
	return eventless(p.Evaluation.Input, p.Evaluation.Regions, p.Evaluation.Notes), "evaluation"
}

func eventless(input throng.Input, regions []throng.RegionInfo, notes []string) throng.Result {
	return throng.Result{Input: input, Regions: regions, Notes: notes, Events: []throng.Event{}, Days: []throng.Day{}, Gaps: []throng.Gap{}}
}

// maxTimelineSteps is shared by the regions. It is over ten years of hours.
const maxTimelineSteps = 96_000

// coarser returns the curve without its range, and with its steps joined until there are no more than limit.
func coarser(curve *throng.Curve, limit int) *throng.Curve {
	if curve == nil {
		return nil
	}
	join := len(curve.Observed)/max(limit, 1) + 1
	joined := &throng.Curve{Start: curve.Start, StepMinutes: curve.StepMinutes * join, Unit: curve.Unit, Observed: []int{}, Expected: []float64{}}
	for i, observed := range curve.Observed {
		if i%join == 0 {
			joined.Observed, joined.Expected = append(joined.Observed, 0), append(joined.Expected, 0)
		}
		joined.Observed[i/join] += observed
		joined.Expected[i/join] = round.To(joined.Expected[i/join]+curve.Expected[i], 2)
	}
	return joined
}
