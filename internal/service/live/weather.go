package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/weather"
)

const (
	weatherAhead = 366 * 24 * time.Hour

	skippedUnchanged = "unchanged"
	skippedOld       = "older than the baseline"
)

// weatherIndex is what holds of a region's weather records. It spares a reader the log, and outlasts it.
type weatherIndex struct {
	Born int64 `json:"born"`
	// Parts are in the order of the log, and none overlaps another.
	Parts []weatherPart `json:"parts"`
}

// weatherPart is what no later record has replaced of one.
type weatherPart struct {
	Record uint64         `json:"record"`
	Series weather.Series `json:"series"`
}

// between returns the observations of the records after one and up to another.
func (x weatherIndex) between(after, last uint64) weather.Series {
	series := weather.Series{}
	for _, part := range x.Parts {
		if part.Record > after && part.Record <= last {
			series = append(series, part.Series...)
		}
	}
	slices.SortFunc(series, func(a, b weather.Observation) int { return a.Start.Compare(b.Start) })
	return series
}

func (x weatherIndex) all() weather.Series { return x.between(0, math.MaxUint64) }

// add takes in a record, in its place in the log, and keeps the latest observations.
func (x *weatherIndex) add(added weatherPart) {
	for i, part := range x.Parts {
		if part.Record < added.Record {
			x.Parts[i].Series = without(part.Series, added.Series)
		} else {
			added.Series = without(added.Series, part.Series)
		}
	}
	x.Parts = append(x.Parts, added)
	slices.SortFunc(x.Parts, func(a, b weatherPart) int { return cmp.Compare(a.Record, b.Record) })
	all := x.all()
	oldest := all[:max(0, len(all)-api.MaxObservations)]
	for i, part := range x.Parts {
		x.Parts[i].Series = without(part.Series, oldest)
	}
	x.Parts = slices.DeleteFunc(x.Parts, func(part weatherPart) bool { return len(part.Series) == 0 })
}

func without(series, others weather.Series) weather.Series {
	return slices.DeleteFunc(slices.Clone(series), func(o weather.Observation) bool { return len(others.Within(o.Start, o.End())) > 0 })
}

func (s *store) weatherIndex(ctx context.Context, region definition) (index weatherIndex, sequence uint64, err error) {
	found, err := s.last(ctx, stateStream, weatherPrefix+region.Name)
	if found != nil && err == nil {
		sequence, err = found.Sequence, inflateJSON(found.Data, &index)
	}
	if index.Born != region.Born {
		index = weatherIndex{Born: region.Born}
	}
	return index, sequence, err
}

// Weather returns a region's latest observations, in its own zone.
func (l *Logs) Weather(ctx context.Context, name string) (weather.Series, error) {
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	zone, err := region.Settings.Zone()
	if err != nil {
		return nil, err
	}
	index, _, err := l.store.weatherIndex(ctx, region)
	return inZone(index.all(), zone), err
}

func inZone(series weather.Series, zone *time.Location) weather.Series {
	for i, o := range series {
		series[i].Start = o.Start.In(zone)
	}
	return series
}

// AddWeather returns once the observations are durable. They replace those that they overlap, from the next slot on.
func (l *Logs) AddWeather(ctx context.Context, name string, series weather.Series) (api.Receipt, error) {
	receipt := api.Receipt{Skipped: map[string]int{}}
	region, err := l.regions.definition(ctx, name)
	if err := cmp.Or(l.store.writable(), err, checkWeather(series)); err != nil {
		return receipt, err
	}
	done, progressErr := l.store.progress(ctx, region)
	index, _, indexErr := l.store.weatherIndex(ctx, region)
	if err := cmp.Or(progressErr, indexErr); err != nil {
		return receipt, err
	}
	held := index.all()
	var news weather.Series
	for _, o := range series {
		switch old := held.Within(o.Start, o.End()); {
		case len(old) == 1 && sameWeather(old[0], o):
			receipt.Skipped[skippedUnchanged]++
		case done.JudgedUntil.Sub(o.End()) > api.MinRetention+24*time.Hour: // the baseline is counted from the last midnight
			receipt.Skipped[skippedOld]++
		default:
			news = append(news, o)
		}
	}
	if len(news) == 0 {
		return receipt, nil
	}
	receipt.Accepted = len(news)
	return receipt, l.store.appendWeather(ctx, region, news)
}

func checkWeather(series weather.Series) error {
	if len(series) > api.MaxObservations {
		return refuse(ErrInvalid, "a request may hold %d observations", api.MaxObservations)
	}
	for i, o := range series {
		if o.Start.Unix() < earliest || time.Until(o.Start) > weatherAhead {
			return refuse(ErrInvalid, "observation %d needs a start between 1971 and a year from now", i+1)
		}
	}
	if err := series.Check(); err != nil {
		return refuse(ErrInvalid, "%v", err)
	}
	return nil
}

func sameWeather(a, b weather.Observation) bool {
	// Compare, unlike ==, takes two unknowns for equal.
	return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Length, b.Length), cmp.Compare(a.RainMM, b.RainMM), cmp.Compare(a.TempC, b.TempC), cmp.Compare(a.SnowCM, b.SnowCM)) == 0
}

// appendWeather writes the index last, so that a request which was cut short is not taken for a repeat.
func (s *store) appendWeather(ctx context.Context, region definition, series weather.Series) error {
	message, err := deflatedMessage(logSubject(region.Name), series)
	if err != nil {
		return err
	}
	message.Header.Set(kindKey, kindWeather)
	record, err := s.put(ctx, message)
	if err != nil {
		return err
	}
	for {
		index, sequence, err := s.weatherIndex(ctx, region)
		if err != nil {
			return err
		}
		index.add(weatherPart{record, series})
		message, err := deflatedMessage(weatherPrefix+region.Name, index)
		if err == nil {
			_, err = s.putAfter(ctx, message, message.Subject, sequence)
		}
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

func deflatedMessage(subject string, value any) (*nats.Msg, error) {
	data, err := json.Marshal(value)
	return newMessage(subject, pack.Deflate(data)), err
}

func inflateJSON(data []byte, into any) error {
	data, err := pack.Inflate(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
