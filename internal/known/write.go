package known

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/event"
)

// Write writes the events as a CSV file that Read reads back.
func Write(w io.Writer, events []event.Known) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	records := [][]string{{"name", "start", "end", "lat", "lon", "radius_m", "tags", "longest_h", "kind"}}
	for _, k := range events {
		var lat, lon, radius, longest string
		if k.Centre != nil {
			lat, lon, radius = number(k.Centre.Lat), number(k.Centre.Lon), number(k.RadiusM)
		}
		if k.LongestHours > 0 {
			longest = number(k.LongestHours)
		}
		records = append(records, []string{
			k.Name, k.Start.Format(time.RFC3339), k.End.Format(time.RFC3339),
			lat, lon, radius, strings.Join(k.Tags, " "), longest, string(k.Kind),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}
