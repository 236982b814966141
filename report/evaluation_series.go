package report

import (
	"strings"

	"github.com/throng/throng/evaluate"
)

// EvaluationSeries names the CSV series of Evaluation.
func EvaluationSeries() []string {
	return []string{"scores", "known", "curves", "days", "sweep", "plant", "gaps"}
}

// evaluationSeries offers the series of the parts that the report has.
func evaluationSeries(r *evaluate.Report) (all []tidyTable) {
	if len(r.Methods) > 0 {
		all = append(all, scoreSeries(r), outcomeSeries(r), curveSeries(r), rankSeries(r))
	}
	if r.Sweep != nil {
		all = append(all, sweepSeries(r.Sweep))
	}
	if r.Sensitivity != nil {
		all = append(all, plantSeries(r.Sensitivity))
	}
	if r.GapShare != nil {
		all = append(all, tidyTable{Name: "gaps", Columns: []string{"gap_share"}, Rows: func(row func(...any)) { row(r.GapShare) }})
	}
	return all
}

func scoreSeries(r *evaluate.Report) tidyTable {
	columns := []string{
		"method", "days", "places", "places_found", "special_days", "days_in_top_10", "days_in_top_20",
		"tagged", "tagged_named", "events", "other_events", "median_delay_minutes",
	}
	return tidyTable{Name: "scores", Columns: columns, Rows: func(row func(...any)) {
		for _, m := range r.Methods {
			row(m.Name, m.Days, m.Places, m.PlacesFound, m.SpecialDays, m.DaysInTop10, m.DaysInTop20,
				m.Tagged, m.TaggedNamed, m.Events, m.OtherEvents, m.MedianDelayMinutes)
		}
	}}
}

func outcomeSeries(r *evaluate.Report) tidyTable {
	columns := []string{"method", "name", "start", "end", "has_place", "found", "named", "event_rank", "day_rank", "delay_minutes"}
	return tidyTable{Name: "known", Columns: columns, Rows: func(row func(...any)) {
		for _, m := range r.Methods {
			for i, o := range m.Outcomes {
				k := r.Known[i]
				row(m.Name, k.Name, k.Start, k.End, k.Centre != nil, o.Found, o.Named, unlessZero(o.EventRank), unlessZero(o.DayRank), o.DelayMinutes)
			}
		}
	}}
}

func curveSeries(r *evaluate.Report) tidyTable {
	columns := []string{"method", "days_inspected", "special_days_found", "share_inspected", "share_found"}
	return tidyTable{Name: "curves", Columns: columns, Rows: func(row func(...any)) {
		for _, m := range r.Methods {
			for inspected, found := range m.Curve {
				row(m.Name, inspected, found, float64(inspected)/float64(m.Days), float64(found)/float64(m.SpecialDays))
			}
		}
	}}
}

func rankSeries(r *evaluate.Report) tidyTable {
	return tidyTable{Name: "days", Columns: []string{"date", "method", "rank", "known"}, Rows: func(row func(...any)) {
		for _, day := range r.Days {
			for i, rank := range day.Ranks {
				row(day.Date, r.Methods[i].Name, unlessZero(rank), strings.Join(day.Known, "; "))
			}
		}
	}}
}

func sweepSeries(settings []evaluate.Setting) tidyTable {
	columns := []string{"slot_minutes", "side", "weeks", "cumulative", "days", "days_scored", "special_days", "days_in_top_10", "days_in_top_20"}
	return tidyTable{Name: "sweep", Columns: columns, Rows: func(row func(...any)) {
		for _, s := range settings {
			row(s.SlotMinutes, s.Side, s.Weeks, s.Cumulative, s.Days, len(s.Curve)-1, s.SpecialDays, s.DaysInTop10, s.DaysInTop20)
		}
	}}
}

func plantSeries(s *evaluate.Sensitivity) tidyTable {
	return tidyTable{Name: "plant", Columns: []string{"people", "planted", "caught", "median_delay_minutes"}, Rows: func(row func(...any)) {
		for _, size := range s.Sizes {
			row(size.People, s.Trials, size.Caught, size.MedianDelayMinutes)
		}
	}}
}
