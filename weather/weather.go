// Package weather holds a place's rain, temperature and snow, by the hour or by the day.
package weather

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"
)

// Observation is the weather of one hour or of one local day, as measured or as forecast. NaN is unknown.
type Observation struct {
	Start  time.Time
	Length time.Duration // an hour, or a day of 23 to 25 hours
	RainMM float64       // all that fell, with snow as water
	TempC  float64       // the mean
	SnowCM float64       // what fell, not what lies
}

// Unknown returns an observation that says nothing of its span.
func Unknown(start time.Time, length time.Duration) Observation {
	return Observation{Start: start, Length: length, RainMM: math.NaN(), TempC: math.NaN(), SnowCM: math.NaN()}
}

// End is exclusive.
func (o Observation) End() time.Time { return o.Start.Add(o.Length) }

// Daily reports whether the observation is of a day, and so does not tell at which hours it rained.
func (o Observation) Daily() bool { return o.Length > time.Hour }

// IsUnknown reports whether nothing at all is known.
func (o Observation) IsUnknown() bool {
	return math.IsNaN(o.RainMM) && math.IsNaN(o.TempC) && math.IsNaN(o.SnowCM)
}

// Check refuses what lies beyond the world's records, which is as a rule a number in another unit.
func (o Observation) Check() error {
	mostRain, mostSnow := 410.0, 50.0
	if o.Daily() {
		mostRain, mostSnow = 1900, 300
	}
	switch {
	case o.Length != time.Hour && (o.Length < 22*time.Hour || o.Length > 26*time.Hour):
		return fmt.Errorf("an observation must last an hour or a day, not %v", o.Length)
	case o.RainMM < 0 || o.RainMM > mostRain:
		return fmt.Errorf("%.5g mm of rain cannot be", o.RainMM)
	case o.TempC < -90 || o.TempC > 57:
		return fmt.Errorf("%.5g °C cannot be", o.TempC)
	case o.SnowCM < 0 || o.SnowCM > mostSnow:
		return fmt.Errorf("%.5g cm of snow cannot be", o.SnowCM)
	}
	return nil
}

// record is an observation in JSON, which has no NaN: what is unknown is left out.
type record struct {
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	RainMM *float64  `json:"rain_mm,omitempty"`
	TempC  *float64  `json:"temp_c,omitempty"`
	SnowCM *float64  `json:"snow_cm,omitempty"`
}

// MarshalJSON writes start, end, and those of rain_mm, temp_c and snow_cm that are known.
func (o Observation) MarshalJSON() ([]byte, error) {
	known := func(x float64) *float64 {
		if math.IsNaN(x) {
			return nil
		}
		return &x
	}
	return json.Marshal(record{o.Start, o.End(), known(o.RainMM), known(o.TempC), known(o.SnowCM)})
}

// UnmarshalJSON undoes MarshalJSON. It checks nothing.
func (o *Observation) UnmarshalJSON(data []byte) error {
	var r record
	err := json.Unmarshal(data, &r)
	value := func(x *float64) float64 {
		if x == nil {
			return math.NaN()
		}
		return *x
	}
	*o = Observation{r.Start, r.End.Sub(r.Start), value(r.RainMM), value(r.TempC), value(r.SnowCM)}
	return err
}

// Series is observations in time order, none of which overlap. A time that none covers is unknown, not dry.
type Series []Observation

// Check returns what is wrong with the series, if anything.
func (s Series) Check() error {
	for i, o := range s {
		if err := o.Check(); err != nil {
			return fmt.Errorf("the weather of %s: %w", o.Start.Format(time.RFC3339), err)
		}
		if i > 0 && o.Start.Before(s[i-1].End()) {
			return fmt.Errorf("the weather of %s starts before the observation before it ends", o.Start.Format(time.RFC3339))
		}
	}
	return nil
}

// Within returns the part of the series that overlaps a span. It is not a copy.
func (s Series) Within(from, to time.Time) Series {
	s = s[sort.Search(len(s), func(i int) bool { return s[i].End().After(from) }):]
	return s[:sort.Search(len(s), func(i int) bool { return !s[i].Start.Before(to) })]
}

// Over returns the weather of a span: the sums of rain and snow, and the mean temperature. An observation that
// lies partly inside counts by its share. Each is unknown unless it is known for all of the span.
func (s Series) Over(from, to time.Time) Observation {
	sum, covered := Observation{Start: from, Length: to.Sub(from)}, time.Duration(0)
	for _, o := range s.Within(from, to) {
		inside := o.Length - max(0, from.Sub(o.Start)) - max(0, o.End().Sub(to))
		share := float64(inside) / float64(o.Length)
		sum.RainMM += share * o.RainMM
		sum.SnowCM += share * o.SnowCM
		sum.TempC += o.TempC * float64(inside) / float64(sum.Length)
		covered += inside
	}
	if covered < sum.Length || covered <= 0 {
		return Unknown(from, sum.Length)
	}
	return sum
}

// With returns a new series, in which the newer observations replace all that they overlap.
func (s Series) With(newer Series) Series {
	kept := slices.DeleteFunc(slices.Clone(s), func(o Observation) bool { return len(newer.Within(o.Start, o.End())) > 0 })
	kept = append(kept, newer...)
	slices.SortFunc(kept, func(a, b Observation) int { return a.Start.Compare(b.Start) })
	return kept
}
