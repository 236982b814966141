package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

// folds writes a row for each of the top places whose events were to be expected, and says how to list those.
func (t *terminal) folds(result *throng.Result, folds [][]throng.Event, top int) {
	if len(folds) == 0 {
		return
	}
	all, shown := slices.Concat(folds...), folds[:min(len(folds), top)]
	rows := make([][]string, len(shown))
	for i, fold := range shown {
		lead := fold[0]
		rows[i] = []string{
			foldName(fold, len(result.Regions) > 1), foldContents(fold), when(lead, inOneYear(result)),
			words.Count(lead.Observed), words.About(lead.Expected), lead.Because,
		}
	}
	t.Linef("")
	t.Linef("%s that came as no surprise, by place:", words.Plural(len(all), "event"))
	t.Table([]tableColumn{
		{Title: "WHERE", Max: 44},
		{Title: "WHAT"},
		{Title: "THE STRONGEST"},
		{Title: strings.ToUpper(unit(all)), Right: true},
		{Title: "USUAL", Right: true},
		{Title: "BECAUSE", Max: maxBecause},
	}, rows)
	if rest := folds[len(shown):]; len(rest) > 0 {
		t.Linef("... and %s more at %s.", words.Count(len(slices.Concat(rest...))), words.Plural(len(rest), "other place"))
	}
	present := slices.DeleteFunc(event.NoveltyNames(), func(name string) bool {
		return !slices.ContainsFunc(all, func(e throng.Event) bool { return string(e.Novelty) == name })
	})
	if hint := t.hint("To list them, add %s.", "novelty", strings.Join(present, ",")); hint != "" {
		t.Linef("%s", hint)
	}
}

// foldName is the name that most of a place's events have. Of names that tie, it is the stronger event's.
func foldName(fold []throng.Event, nameRegion bool) string {
	uses := map[string]int{}
	for _, e := range fold {
		uses[e.Place]++
	}
	named := slices.MaxFunc(fold, func(a, b throng.Event) int { return cmp.Compare(uses[a.Place], uses[b.Place]) })
	name := where(named, nameRegion)
	if named.Scope == event.Citywide && named.Kind == event.Topic {
		if terms := slices.Concat(strings.Fields(words.Hashtags(named.Tags)), named.Words); len(terms) > 0 {
			return name + ", " + terms[0]
		}
	}
	return name
}

// foldContents writes "39 routine crowds, 1 explained lull".
func foldContents(fold []throng.Event) string {
	var sorts []string
	counts := map[string]int{}
	for _, e := range fold {
		sort := fmt.Sprint(e.Novelty, " ", noun(e))
		counts[sort]++
		if counts[sort] == 1 {
			sorts = append(sorts, sort)
		}
	}
	slices.SortStableFunc(sorts, func(a, b string) int { return counts[b] - counts[a] })
	for i, sort := range sorts {
		sorts[i] = words.Plural(counts[sort], sort)
	}
	return strings.Join(sorts, ", ")
}

func noun(e throng.Event) string {
	switch {
	case e.Kind == event.Topic:
		return "burst"
	case e.Kind == event.Surge && e.Scope == event.Local:
		return "crowd"
	}
	return string(e.Kind)
}
