package weatherfile

import (
	"fmt"
	"math"
	"math/cmplx"
	"time"

	"github.com/throng/throng/weather"
)

// doubts tells of weather that is possible, but likelier to be in another unit or zone.
func doubts(series weather.Series) (notes []string) {
	const enoughDays, enoughWetDays, wettestMeanMM, lightMM = 60, 20, 30, 4
	byDate, total, wetDays, most := map[string]float64{}, 0.0, 0, 0.0
	for _, o := range series {
		if !math.IsNaN(o.RainMM) {
			byDate[o.Start.Format(time.DateOnly)] += o.RainMM
			total += o.RainMM
		}
	}
	for _, mm := range byDate {
		if mm > 0 {
			wetDays, most = wetDays+1, max(most, mm)
		}
	}
	if mean := total / float64(len(byDate)); len(byDate) >= enoughDays && mean > wettestMeanMM {
		notes = append(notes, fmt.Sprintf("it has %.0f mm of rain a day; if those are tenths, name the column rain_tenths", mean))
	} else if wetDays >= enoughWetDays && most < lightMM {
		notes = append(notes, fmt.Sprintf("its wettest day has %.1f mm of rain; if those are inches, name the column rain_in", most))
	}
	if hour, marked := warmestHour(series); marked && (hour < 11 || hour >= 19) {
		notes = append(notes, fmt.Sprintf("its days are warmest around %02d:00, so its times may be in another zone; name the column time_utc or time_local, or give them offsets", int(hour)))
	}
	return notes
}

// warmestHour is the peak of the daily wave in hourly temperatures. It is marked if the wave is a degree high over a week.
func warmestHour(series weather.Series) (hour float64, marked bool) {
	var wave, phases complex128
	var sum, n float64
	for _, o := range series {
		if !o.Daily() && !math.IsNaN(o.TempC) {
			phase := cmplx.Rect(1, (float64(o.Start.Hour())+0.5)*math.Pi/12)
			wave, phases, sum, n = wave+phase*complex(o.TempC, 0), phases+phase, sum+o.TempC, n+1
		}
	}
	wave -= phases * complex(sum/n, 0)
	return math.Mod(cmplx.Phase(wave)*12/math.Pi+24, 24), n >= 7*24 && 2*cmplx.Abs(wave)/n >= 1
}
