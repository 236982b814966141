// Package explain turns a track into an event: when, where, what and how sure.
package explain

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Params are the numbers for describing an event.
type Params struct {
	// A crowd is widened by a ring of cells if that has the share Outskirts of its excess.
	Outskirts float64
	// A crowd goes on while it has the share Thin of the excess of its strongest part.
	Thin float64
	// Fringe is the evidence that it takes for such hours to lengthen it.
	Fringe float64
	// An event of more than VenueMetres in radius is at no one venue.
	VenueMetres float64
	// Plain is how far apart the square roots of two counts must be, to say whether an event goes on. The deviation of each is a half.
	Plain float64
	// A feed's silence may be an outage if it usually brings Due posts before an event would close. So may
	// a sudden fall with the evidence Fall, since an outage begins within a slot.
	Due, Fall float64
	// A city keeps other hours if they account for the share Lag of its day's odd shape, and a place with it if they take away that share of its strength.
	Lag float64
}

// DefaultParams were chosen on made-up towns.
func DefaultParams() Params {
	return Params{Outskirts: 0.2, Thin: 0.15, Fringe: 4, VenueMetres: 1000, Plain: 1.5, Due: 6, Fall: 4, Lag: 0.5}
}

// Rules are the numbers of every stage that describing draws on.
type Rules struct {
	Explain Params
	About   about.Params
	Locate  locate.Params
	Track   track.Params
}

// Happening is a track reduced to one thing to count, over one span.
type Happening struct {
	judge *judge.Judge
	rules *Rules
	track *track.Track
	lead  *track.Part
	span  clock.Span
	// squares are where it is; none if it is citywide. Those that are counted may reach a little further.
	squares, counted []counts.Square

	selection          counts.Selection
	baseline           *model.Baseline // nil for a tag in a place
	observed, expected float64
}

// leadOf returns the part that a track is counted by. A crowd leads over talk of it, and the city over its places, unless one place has most of its lull.
func leadOf(t *track.Track, j *judge.Judge, rules *Rules) *track.Part {
	at := slices.IndexFunc(t.Parts, func(p track.Part) bool { return p.Citywide() })
	if at < 0 {
		isMain := func(p track.Part) bool { return !p.Tagged() && p.Excess()/t.Parts[0].Excess() >= rules.Track.MainPart }
		return &t.Parts[max(0, slices.IndexFunc(t.Parts, isMain))]
	}
	city := &t.Parts[at]
	at = slices.IndexFunc(t.Parts, func(p track.Part) bool { return p.Kind == event.Lull && p.Local() })
	if at >= 0 {
		there := j.Test(judge.Claim{Kind: event.Lull, Subject: t.Parts[at].Subject, Span: city.Span})
		if there.Excess()/city.Excess() > 0.5 {
			return &t.Parts[at]
		}
	}
	return city
}

// Outline reduces a track.
func Outline(t *track.Track, j *judge.Judge, rules *Rules) *Happening {
	lead := leadOf(t, j, rules)
	alone := Happening{judge: j, rules: rules, track: t, lead: lead, span: lead.Span, observed: lead.Observed, expected: lead.Forecast.Mean()}
	if lead.Subject.InPlace() {
		rows := j.Posts.Using(t.Span().Widen(clock.SlotsPerDay), lead.Subject.Squares(), lead.Subject.Tag)
		alone.selection = counts.Selection{Class: counts.TagClass, Plus: []*counts.Series{j.Posts.Arrivals(rows)}}
	} else {
		alone.selection, alone.baseline = j.Model.View.Select(lead.Subject), j.Baseline(lead.Subject)
	}
	if lead.Local() {
		alone.squares, alone.counted = []counts.Square{lead.Square}, []counts.Square{lead.Square}
	}
	h := alone.withOtherParts()
	if lead.Kind == event.Surge && lead.Local() && !j.Model.View.WholeDays() {
		h.span = h.busyPart()
	}
	for lead.Kind == event.Lull && !lead.Local() && h.span.Len() > 1 && j.Model.View.Step == 1 && j.Model.View.Feeds[0].Posts.Sum((h.span.To-1).Span()) == 0 {
		h.span.To-- // that may be the start of an outage
	}
	if h.span != alone.span || len(h.squares) != len(alone.squares) {
		h.observed = h.selection.Sum(h.span)
		h.expected = h.forecast(h.span, h.observed, lead.Kind).Mean()
	}
	if h.expected == 0 || (h.observed-h.expected)/lead.Excess() < 1-rules.Track.MainPart { // the ordinary hours and streets between its parts would hide it
		h = alone
	}
	if lead.Kind == event.Surge && len(h.squares) == 1 {
		h = h.withOutskirts()
	}
	h.span = Aligned(clock.NewCalendar(j.Model.View.Zone), h.span, j.Model.View.Step)
	return &h
}

// withOtherParts adds the time and the ground of the parts that are of the lead's own sort.
func (h Happening) withOtherParts() Happening {
	// A citywide surge has a place only if each account of it has.
	onRoute := h.lead.Route != nil && !slices.ContainsFunc(h.track.Parts, func(p track.Part) bool { return p.Citywide() && p.Route == nil })
	for i := range h.track.Parts {
		part := &h.track.Parts[i]
		sameSort := part.Tagged() == h.lead.Tagged() && (part.Local() == h.lead.Local() || h.lead.Tagged() || onRoute)
		if !sameSort || h.lead.Local() && h.rules.Track.Surrounds(part, h.lead.Radius) {
			continue
		}
		h.span = h.span.Union(part.Span)
		if onRoute {
			h.squares = append(h.squares, part.Route...)
		}
		if (h.lead.Local() || onRoute) && part.Local() && !slices.Contains(h.squares, part.Square) {
			h.squares = append(slices.Clip(h.squares), part.Square)
		}
	}
	if (len(h.squares) > 1 || onRoute) && !h.lead.Tagged() {
		h.counted = locate.CellsOf(h.squares, 1)
		h.selection = h.judge.Model.View.SelectSquares(counts.Class(min(h.counted[0].Level+1, counts.Levels-1)), h.counted...)
		h.baseline = h.judge.Model.Baseline(h.selection)
	}
	return h
}

// busyPart returns its span without the ordinary hours at either end, which a post or two by chance may have tied
// to it, and with a thin start or end that is plain. The span that proves a crowd best leaves those out.
func (h Happening) busyPart() clock.Span {
	m, expected := h.judge.Model, h.expected
	if h.span != h.lead.Span || len(h.squares) > 1 {
		expected = h.forecast(h.span, h.selection.Sum(h.span), event.Surge).Mean()
	}
	share, excess := expected/m.Usual(h.span), h.lead.Excess()/float64(h.lead.Span.Len())
	around := h.span.Widen(h.rules.Track.Quiet / 2).Within(h.judge.Coverage.Span)
	cells := locate.CellsOf(h.counted, 0)
	toll := func(slot clock.Slot) float64 {
		if h.span.Overlap(slot.Span()) == 0 {
			return h.rules.Explain.Fringe
		}
		return 0
	}
	best, from, gain, most := h.span, around.From, -toll(around.From), 0.0
	for i, count := range h.selection.BySlot(around) {
		slot := around.From + clock.Slot(i)
		if gain <= -toll(slot) && slot < h.span.To {
			from, gain = slot, -toll(slot)
		}
		usual := share * m.Usual(slot.Span())
		if toll(slot) > 0 { // the place may have a rush hour of its own there
			usual = max(usual, floats.Sum(m.Roughly(slot.Span(), cells, model.Even)))
		}
		if more := max(h.rules.Explain.Thin*excess, min(usual, excess)/2); usual > 0 {
			gain += count*math.Log1p(more/usual) - more // the log likelihood ratio of a thin crowd
		}
		if gain-toll(slot) > most && slot >= h.span.From {
			best, most = clock.Span{From: from, To: slot + 1}, gain-toll(slot)
		}
	}
	return best
}

// withOutskirts widens a crowd by a ring of cells, if the ring holds much of it. The square that proves a crowd best leaves out its thin edge.
func (h Happening) withOutskirts() Happening {
	wide, square, m := h, h.squares[0], h.judge.Model
	if square.Level > 1 {
		return h
	}
	square = counts.Square{X: square.X<<square.Level - 1, Y: square.Y<<square.Level - 1, Side: square.Side<<square.Level + 2}
	wide.squares, wide.counted, wide.selection = []counts.Square{square}, []counts.Square{square}, m.View.SelectSquares(h.selection.Class, square)
	wide.observed = wide.selection.Sum(h.span)
	ring, much := wide.observed-h.observed, h.rules.Explain.Outskirts*(h.observed-h.expected)
	if ring < much {
		return h
	}
	wide.baseline = m.Baseline(wide.selection)
	wide.expected = wide.forecast(h.span, wide.observed, event.Surge).Mean()
	if usual := wide.expected - h.expected; usual <= 0 || ring-usual < much || negbin.PoissonDeviance(ring, usual) < h.rules.About.Evidence {
		return h
	}
	return wide
}

func (h *Happening) forecast(span clock.Span, observed float64, kind event.Kind) negbin.Mixture {
	if h.baseline == nil {
		return h.judge.InPlace(h.lead.Subject, span, observed)
	}
	return h.judge.Given(h.baseline, span, observed, kind)
}

// bursts returns the tags and buckets of words that burst in it, strongest first, and the words that those buckets held.
func (h *Happening) bursts() (bursts, words []string) {
	for _, part := range h.track.Parts {
		if part.Tagged() && !slices.Contains(bursts, part.Subject.Tag) {
			bursts = append(bursts, part.Subject.Tag)
		}
		if part.Word != "" && !slices.Contains(words, part.Word) {
			words = append(words, part.Word)
		}
	}
	return bursts, words
}

// members yields the posts that it counts, in any span.
func (h *Happening) members(span clock.Span) iter.Seq[witness.Row] {
	switch {
	case !h.lead.Tagged():
		return h.judge.Posts.In(span, h.counted...)
	case h.lead.Subject.InPlace():
		return h.judge.Posts.Using(span, h.counted, h.lead.Subject.Tag)
	}
	bursts, _ := h.bursts()
	return h.judge.Posts.Using(span, nil, bursts...)
}
