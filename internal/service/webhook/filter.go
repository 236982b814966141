package webhook

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
)

// Due returns what the hook is to be sent of an alert, in order. An event opens for it when
// it first passes the filters, and is then told to its end. So the stages are chosen last.
func (h *Hook) Due(alert api.Alert) []api.Alert {
	due := alert.For(h.Novelty)
	switch {
	case len(due) == 0 || !allows(h.Regions, alert.Region):
		return nil
	case alert.Event == nil:
		if !allows(h.Kinds, kindGap) {
			return nil
		}
	case slices.ContainsFunc(alert.Earlier, h.passes):
		if alert.Again != "" && !allows(h.Stages, event.Updated) {
			due = alert.AsOpening()
		}
	case !h.passes(api.TraitsOf(alert.Event)):
		return nil
	case len(alert.Earlier) > 0:
		due = alert.AsOpening()
	}
	return slices.DeleteFunc(due, func(a api.Alert) bool {
		return !allows(h.Stages, a.Stage) && (!ends(a) || !allows(h.Stages, stageOver))
	})
}

// passes reports whether an event is of interest. An area holds back only local events: a citywide one concerns everyone.
func (h *Hook) passes(t api.Traits) bool {
	return allows(h.Kinds, string(t.Kind)) && t.RecurrenceDays >= h.MinRecurrenceDays &&
		(h.area == nil || t.Scope == event.Citywide || h.area.Contains(geo.Point{Lat: t.Lat, Lon: t.Lon}))
}

// ends reports whether an alert is the last word for a receiver that waits to hear that something is over.
func ends(a api.Alert) bool {
	return a.Over || a.Stage == event.Closed && (a.Gap != nil || a.Event.Unknown)
}

func allows[T comparable](listed []T, value T) bool {
	return len(listed) == 0 || slices.Contains(listed, value)
}
