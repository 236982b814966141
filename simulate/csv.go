package simulate

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"time"

	"github.com/throng/throng/internal/known"
)

// WriteCSV writes the posts with the columns time, lat, lon, user, source and text.
func (s *Simulation) WriteCSV(ctx context.Context, w io.Writer) error {
	out, p := bufio.NewWriterSize(w, 1<<16), s.Posts
	line := []byte("time,lat,lon,user,source,text\n")
	for i := 0; ; i++ {
		if _, err := out.Write(line); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if i == p.Len() {
			return out.Flush()
		}
		// Made-up text has no character that needs quoting.
		line = time.Unix(p.Time[i], 0).In(s.Zone).AppendFormat(line[:0], time.RFC3339)
		line = strconv.AppendFloat(append(line, ','), p.Lat[i].Degrees(), 'f', -1, 64)
		line = strconv.AppendFloat(append(line, ','), p.Lon[i].Degrees(), 'f', -1, 64)
		line = strconv.AppendUint(append(line, ",u"...), p.Author[i], 10)
		line = append(append(line, ','), p.SourceNames[p.Source[i]]...)
		line = append(append(append(line, ','), p.Text.At(i)...), '\n')
	}
}

// WriteKnown writes the planted events as a known-events file.
func (s *Simulation) WriteKnown(w io.Writer) error { return known.Write(w, s.Known) }
