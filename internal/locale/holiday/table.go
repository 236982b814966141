package holiday

import (
	"archive/zip"
	_ "embed" // for holidays.zip
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/throng/throng/internal/locale/clock"
)

// archive has a file for each country, with two tables and an empty line between them. Tabs part the fields.
//
// A line of the first has a part, a holiday's name, and its dates, each as the days since the one before
// or since 1970. The part "" is the whole country. Any other lists only how it differs, with no name
// for the days that it does not keep.
//
// A line of the second has a GeoNames province, a town in it or "" for the rest, and their part.
//
//go:embed holidays.zip
var archive string

type country struct {
	// days has the names of holidays by part, as the archive has them.
	days  map[string]map[clock.Date]string
	parts map[locality]string
}

type locality struct{ province, town string }

// countries maps each country's code to a function that unpacks it once.
var countries = sync.OnceValue(func() map[string]func() country {
	files := must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File
	byCode := make(map[string]func() country, len(files))
	for _, file := range files {
		byCode[file.Name] = sync.OnceValue(func() country { return parseCountry(string(must(io.ReadAll(must(file.Open()))))) })
	}
	return byCode
})

func parseCountry(text string) country {
	c := country{days: map[string]map[clock.Date]string{}, parts: map[locality]string{}}
	days, places, _ := strings.Cut(text, "\n\n")
	for line := range strings.Lines(days) {
		part, name, steps := fields(line)
		if c.days[part] == nil {
			c.days[part] = map[clock.Date]string{}
		}
		var date clock.Date
		for step := range strings.FieldsSeq(steps) {
			date += clock.Date(must(strconv.Atoi(step)))
			c.days[part][date] = name
		}
	}
	for line := range strings.Lines(places) {
		province, town, part := fields(line)
		c.parts[locality{province, town}] = part
	}
	return c
}

func fields(line string) (first, second, third string) {
	all := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
	return all[0], all[1], all[2]
}

// must is for the embedded data, all of which a test reads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded holidays: %w", err))
	}
	return value
}
