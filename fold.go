package throng

import (
	"cmp"
	"slices"

	"github.com/throng/throng/event"
)

// Fold sets the news among ranked events apart from the rest. It returns the stories that have a surprise, each
// led by its strongest one and in the order of those, and the other events grouped by place. Citywide ones are
// grouped by kind, and talk by its topic. Groups keep the events' order, and every event is returned once.
func Fold(events []Event) (surprises, rest [][]Event) {
	news := slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !e.IsSurprise() })
	expected := slices.DeleteFunc(slices.Clone(events), Event.IsSurprise)
	inTheNews := map[[2]string]bool{}
	for _, e := range news {
		inTheNews[[2]string{e.Region, e.Story}] = e.Story != ""
	}
	positions := map[foldKey]int{}
	for _, e := range expected {
		if inTheNews[[2]string{e.Region, e.Story}] {
			news = append(news, e)
			continue
		}
		key := foldOf(&e)
		if _, met := positions[key]; !met {
			positions[key], rest = len(rest), append(rest, nil)
		}
		rest[positions[key]] = append(rest[positions[key]], e)
	}
	return Stories(news), rest
}

type foldKey struct {
	region, site, topic string
	kind                event.Kind
}

func foldOf(e *Event) foldKey {
	if e.Scope == event.Local {
		return foldKey{region: e.Region, site: cmp.Or(e.Site, e.ID)}
	}
	key := foldKey{region: e.Region, kind: e.Kind}
	if terms := slices.Concat(e.Tags, e.Words); e.Kind == event.Topic && len(terms) > 0 {
		key.topic = terms[0]
	}
	return key
}
