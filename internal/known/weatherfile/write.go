package weatherfile

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/weather"
)

// Write writes hourly weather so that Read reads it back, and can tell if it is of another place.
func Write(w io.Writer, series weather.Series, at geo.Point, credit string) error {
	number := func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return strconv.FormatFloat(math.Round(1000*x)/1000, 'f', -1, 64)
	}
	records := [][]string{{"# " + credit}, {"time", "rain_mm", "temp_c", "snow_cm", "lat", "lon"}}
	for _, o := range series {
		records = append(records, []string{o.Start.Format(time.RFC3339), number(o.RainMM), number(o.TempC), number(o.SnowCM), number(at.Lat), number(at.Lon)})
	}
	return csv.NewWriter(w).WriteAll(records)
}
