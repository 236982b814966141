package brief

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mattn/go-runewidth"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/stat/quantile"
)

// surprises returns the stories that have one: those that are new or have changed, and those that an earlier result told of.
func (w *writer) surprises() (fresh, told [][]throng.Event) {
	stories, _ := throng.Fold(w.events)
	for _, story := range stories {
		if slices.ContainsFunc(story, func(e throng.Event) bool { return e.Status != event.Same }) {
			fresh = append(fresh, story)
		} else {
			told = append(told, story)
		}
	}
	return fresh, told
}

func (w *writer) listSurprises(stories [][]throng.Event, most int, none string) []Line {
	switch {
	case len(stories) == 0 && none == "":
		return nil
	case len(stories) == 0 && !w.period.Enough:
		return []Line{{Text: "Too much of the data is missing to say."}}
	case len(stories) == 0:
		return []Line{{Text: none + "."}}
	}
	return capped(stories, most, w.surprise, func(rest [][]throng.Event) string {
		return fmt.Sprintf("There were %s more, all lesser.", words.Count(len(rest)))
	})
}

func (w *writer) surprise(story []throng.Event) Line {
	lead := story[0]
	if lead.Status == event.Same { // what is new is a later part of it
		lead = story[max(0, slices.IndexFunc(story, func(e throng.Event) bool { return e.Status != event.Same }))]
	}
	text := w.happening(lead)
	if because := cmp.Or(lead.Because, lead.Holiday); because != "" && lead.IsSurprise() {
		text += "; " + runewidth.Truncate(because, 80, "…")
	}
	text += "."
	if lead.Status == event.Changed {
		text += " It has changed since it was told."
	}
	if len(story) > 1 {
		text += fmt.Sprintf(" It came with %s.", plural(len(story)-1, "related event"))
	}
	return Line{placeOf(lead), text}
}

// goingOn has what had not ended with the period, and the later parts of what began before it.
func (w *writer) goingOn() []Line {
	begun := map[string]bool{}
	for _, e := range w.events {
		begun[e.ID] = true
	}
	unended := func(e throng.Event) bool { return e.Ongoing || !e.End.Before(w.period.End) }
	going := where(w.events, func(e throng.Event) bool {
		return unended(e) && e.Novelty != event.Routine || e.Novelty == event.Continuing && !begun[e.Story]
	})
	return capped(throng.Stories(going), mostOthers-1, func(story []throng.Event) Line {
		e := slices.MaxFunc(story, func(a, b throng.Event) int { return a.End.Compare(b.End) })
		switch {
		case !unended(e):
			return linef(placeOf(e), "%s, as a part of what began before.", w.happening(e))
		case e.Unknown || w.period.Stale:
			return linef(placeOf(e), "the %s that began on %s had not ended when the data stopped.", nounOf(e), e.Start.Format(minuteForm))
		}
		return linef(placeOf(e), "the %s that began on %s had not ended when the period did.", nounOf(e), e.Start.Format(minuteForm))
	}, func(rest [][]throng.Event) string { return fmt.Sprintf("So were %s more.", words.Count(len(rest))) })
}

func venueOf(known event.Known) string { return cmp.Or(known.Place, known.Name) }

func (w *writer) planned() []Line {
	effects := where(w.all.Planned, func(e event.Effect) bool {
		return e.Region == w.info.Name && e.Verdict != event.NotJudged && e.Start.Before(w.period.End)
	})
	excess := func(e event.Effect) float64 { return math.Abs(float64(e.Observed) - e.Expected) }
	venues := grouped(largestFirst(effects, excess), func(e event.Effect) string { return fmt.Sprint(e.Centre) })
	return capped(venues, mostVenues-1, w.venue, func(rest [][]event.Effect) string {
		all := slices.Concat(rest...)
		shown := where(all, func(e event.Effect) bool { return e.Verdict != event.NoneSeen })
		return fmt.Sprintf("Of %s more at %s, %s showed in the data.", words.Count(len(all)), plural(len(rest), "other place"), words.Count(len(shown)))
	})
}

// venue says how the entries of one place went. They come with the largest departure first.
func (w *writer) venue(entries []event.Effect) Line {
	first := entries[0]
	how := fmt.Sprintf("%s %s", w.amount(first.Observed, first.Unit), against(first.Expected))
	if len(entries) == 1 {
		verdict := map[event.Verdict]string{event.NoneSeen: ", which is within chance"}[first.Verdict]
		return linef(short(first.Name), "the event of %s had %s%s.", span(first.Start, first.End), how, verdict)
	}
	var extra []float64
	for _, e := range entries {
		if e.Verdict == event.More {
			extra = append(extra, float64(e.Observed)-e.Expected)
		}
	}
	text := fmt.Sprintf("of %s, none drew a clear crowd.", plural(len(entries), "event"))
	if len(extra) > 0 {
		share := fmt.Sprintf("%d of %d events", len(extra), len(entries))
		if len(extra) == len(entries) {
			share = fmt.Sprintf("each of the %d events", len(entries))
		}
		largest := where(entries, func(e event.Effect) bool { return e.Verdict == event.More })[0]
		text = fmt.Sprintf("%s drew a clear crowd, typically of %s more than usual. The largest, on %s, had %s %s.",
			share, roughly(quantile.Median(extra)),
			largest.Start.Format(dayForm), w.amount(largest.Observed, largest.Unit), against(largest.Expected))
	}
	return Line{short(venueOf(first.Known)), text}
}

// explained has a line for each holiday or day of weather that brought events.
func (w *writer) explained() []Line {
	events := where(w.events, func(e throng.Event) bool { return e.Novelty == event.Explained })
	lines := capped(grouped(events, func(e throng.Event) string { return cmp.Or(e.Holiday, e.Because+e.Start.Format(dayForm)) }), mostOthers, func(group []throng.Event) Line {
		e, others := group[0], ""
		if len(group) > 1 {
			others = fmt.Sprintf(" It also explains %s.", plural(len(group)-1, "lesser event"))
		}
		at := "citywide"
		if e.Scope == event.Local {
			at = "at " + placeOf(e)
		}
		return linef(short(capital(e.Because)), "%s, %s.%s", at, w.happening(e), others)
	}, func(rest [][]throng.Event) string {
		return fmt.Sprintf("Weather and holidays explain %s more.", words.Count(len(slices.Concat(rest...))))
	})
	if len(lines) > 0 && len(w.info.Weather) > 0 {
		lines = append(lines, linef("", "As a rule, %s.", w.info.Weather[0]))
	}
	return lines
}

// routine has a line for each place whose events were like its others.
func (w *writer) routine() []Line {
	names := map[string]string{}
	for _, site := range w.all.Places {
		for _, id := range site.EventIDs {
			if !site.District && site.Region == w.info.Name {
				names[id] = short(capital(site.Name))
			}
		}
	}
	name := func(e throng.Event) string { return cmp.Or(names[e.ID], placeOf(e)) }
	events := where(w.events, func(e throng.Event) bool { return e.Novelty == event.Routine })
	venues := largestFirst(grouped(events, func(e throng.Event) string { return name(e) + nounOf(e) }), func(venue []throng.Event) (excess float64) {
		for _, e := range venue {
			excess += math.Abs(float64(e.Observed) - e.Expected)
		}
		return excess
	})
	return capped(venues, mostVenues, func(venue []throng.Event) Line {
		if len(venue) == 1 {
			return Line{name(venue[0]), w.happening(venue[0]) + "."}
		}
		middle := largestFirst(venue, func(e throng.Event) float64 { return float64(e.Observed) })[len(venue)/2]
		return linef(name(middle), "%s, typically of %s %s.", plural(len(venue), nounOf(middle)), w.amount(middle.Observed, middle.Unit), against(middle.Expected))
	}, func(rest [][]throng.Event) string {
		return fmt.Sprintf("There were %s more, all of the kind that their places often have.", words.Count(len(slices.Concat(rest...))))
	})
}
