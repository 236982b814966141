package main

import (
	"cmp"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
)

// inputFlags are the flags of every command that reads files of posts.
type inputFlags struct {
	given                          throng.ReadOptions
	zone, inputZone, area, rejects string
	where                          []string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	f.registerColumns(cmd)
	flags, columns := cmd.Flags(), &f.given.Columns
	flags.StringVar(&f.zone, "tz", "", "the city's time `ZONE`, such as Europe/Paris (default: from the coordinates)")
	flags.StringVar(&f.area, "area", "", "keep an `AREA`: LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH or a GeoJSON file")
	flags.StringVar(&f.given.From, "from", "", "keep posts from this local date or `TIME` on")
	flags.StringVar(&f.given.To, "to", "", "keep posts before this local date or `TIME`")
	flags.StringVar(&columns.Source, "source", "", "the `COLUMN` that names each row's feed, or none")
	flags.StringVar(&f.rejects, "rejects", "", "write the skipped rows, with their reasons, to a CSV `FILE`")
	flags.BoolVar(&f.given.Strict, "strict", false, "fail on the first faulty row")
}

// registerColumns adds the flags that say how a file is written.
func (f *inputFlags) registerColumns(cmd *cobra.Command) {
	flags, columns := cmd.Flags(), &f.given.Columns
	flags.StringVar(&f.inputZone, "input-tz", "", "the `ZONE` of times with no offset, such as UTC (default: the city's)")
	flags.StringArrayVar(&f.where, "where", nil, "keep rows where `COLUMN=VALUE`, or COLUMN!=VALUE; may be repeated")
	flags.StringVar(&columns.Time, "time", "", "the `COLUMN` of times: a name, a position, a dotted path, or several, as in DATE+TIME or YEAR+MONTH+DAY+HOUR")
	flags.StringVar(&columns.Lat, "lat", "", "the `COLUMN` of latitudes")
	flags.StringVar(&columns.Lon, "lon", "", "the `COLUMN` of longitudes")
	flags.StringVar(&columns.User, "user", "", "the `COLUMN` of authors, or none")
	flags.StringVar(&columns.Text, "text", "", "the `COLUMN` of text, or none")
	flags.StringVar(&columns.Tags, "tags", "", "the `COLUMN` of tags, or none")
	flags.StringVar(&columns.ID, "id", "", "the `COLUMN` of post ids, or none")
	flags.StringVar(&columns.Venue, "venue", "", "the `COLUMN` of names of stations, halls and the like, or none")
	flags.StringVar(&columns.Count, "count", "", "the `COLUMN` that says how many posts a row stands for")
	flags.StringVar(&f.given.TimeFormat, "time-format", "",
		"the `FORMAT` of times: day-first, month-first, year-first, unix, unix-ms, spreadsheet, or a pattern such as '%d/%m/%y %H:%M'")
	flags.StringVar(&f.given.Encoding, "encoding", "", "the `CHARSET` of text that is not UTF-8, such as windows-1252")
	flags.BoolVar(&f.given.IgnoreOffsets, "ignore-offsets", false, "take times as written, for local times that were saved with a Z")
	flags.StringVar(&f.given.CRS, "crs", "", "the `SYSTEM` of projected coordinates, such as EPSG:32610 (default: the file's own)")
	flags.StringVar(&f.given.Stations, "stations", "", "a `FILE` with the places of the stations, zones or stops that the rows name (default: one beside them)")
	flags.StringVar(&f.given.StationKey, "station-key", "", "the `COLUMN` of that file which the rows match (default: found from the values)")
}

// read reads the files, and tells the user on stderr what was left out.
func (f *inputFlags) read(cmd *cobra.Command, paths []string, load throng.Load) (*throng.Data, error) {
	var data *throng.Data
	limitGarbage(manyPosts) // for all that is known yet
	err := f.withOptions(cmd, paths, func(options throng.ReadOptions) (err error) {
		options.Load = load
		data, err = throng.Read(cmd.Context(), paths, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	limitGarbage(data.Input.Posts)
	if input := data.Input; input.Posts < input.Rows {
		cmd.PrintErrf("Skipped %d of %d rows: %s.\n", input.Rows-input.Posts, input.Rows, words.Tally(input.Skipped))
	}
	printNotes(cmd, data.Notes)
	return data, nil
}

const manyPosts, veryManyPosts = 200_000, 10_000_000

// limitGarbage sets how much garbage may gather, unless the user has set GOGC. Columns hold no
// pointers, so the more of the memory they are, the less a collection costs.
func limitGarbage(posts int) {
	switch {
	case os.Getenv("GOGC") != "":
	case posts >= veryManyPosts:
		debug.SetGCPercent(5)
	case posts >= manyPosts:
		debug.SetGCPercent(25)
	default:
		debug.SetGCPercent(200)
	}
}

// withOptions calls use with the options that the flags stand for, a progress
// bar running and the file of rejects open.
func (f *inputFlags) withOptions(cmd *cobra.Command, paths []string, use func(throng.ReadOptions) error) error {
	if len(paths) == 0 {
		return usagef("name a file of posts, or - for standard input")
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	outputs, _ := cmd.Flags().GetStringArray("output") // push has none
	if slices.ContainsFunc(outputs, func(path string) bool { return isInput(path, []string{options.Stations}) }) {
		return usagef("-o would replace the file of --stations")
	}
	progress, stop := newProgress(cmd)
	defer stop()
	options.Progress, options.Spell = progress, spellerOf(cmd)
	switch {
	case f.rejects == "":
		return use(options)
	case isAmong(f.rejects, append([]string{options.Stations}, paths...)):
		return usagef("--rejects %s would be among the files to read", f.rejects)
	}
	return withRejects(cmd, f.rejects, options, use)
}

func (f *inputFlags) options() (options throng.ReadOptions, err error) {
	options = f.given
	options.Spell = asFlag
	options.Zone, err = zoneFlag("--tz", f.zone)
	if err != nil {
		return options, err
	}
	options.InputZone, err = zoneFlag("--input-tz", f.inputZone)
	if err != nil {
		return options, err
	}
	if f.area != "" {
		options.Area, err = geo.LoadArea(f.area)
		if err != nil {
			return options, usagef("--area: %w", err)
		}
	}
	for _, condition := range f.where {
		column, value, ok := strings.Cut(condition, "=")
		column, not := strings.CutSuffix(column, "!")
		if !ok || column == "" {
			return options, usagef("--where: %q is not COLUMN=VALUE", condition)
		}
		options.Where = append(options.Where, throng.Condition{Column: column, Value: value, Not: not})
	}
	if err := options.Check(); err != nil {
		return options, usageError{err}
	}
	return options, nil
}

// zoneFlag returns the zone that a flag names, or nil if the flag is empty.
func zoneFlag(flag, name string) (zone *time.Location, err error) {
	if name == "" {
		return nil, nil
	}
	zone, err = time.LoadLocation(name)
	if err != nil {
		return nil, usagef("%s: %q is not a time zone such as America/Chicago or UTC", flag, name)
	}
	return zone, nil
}

// withRejects calls use with options that write each skipped row to a CSV file. Only its
// owner can read the file, since rows may hold authors. It is kept if the reading fails.
func withRejects(cmd *cobra.Command, path string, options throng.ReadOptions, use func(throng.ReadOptions) error) error {
	var readErr error
	writeErr := writeWhole(cmd.Context(), path, 0o600, func(file io.Writer) error {
		rejects := csv.NewWriter(file)
		options.OnSkip = func(s throng.Skip) error {
			return rejects.Write([]string{words.Inert(s.File), strconv.Itoa(s.Line), s.Reason, words.Inert(s.Row)})
		}
		readErr = rejects.Write([]string{"file", "line", "reason", "row"})
		if readErr == nil {
			readErr = use(options)
		}
		rejects.Flush()
		return rejects.Error()
	})
	return cmp.Or(writeErr, readErr)
}

// isAmong reports whether the file at path is one of the inputs, or is in one that is a folder.
func isAmong(path string, inputs []string) bool {
	path, err := filepath.Abs(path)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if target, err := os.Stat(path); err == nil && slices.ContainsFunc(inputs, func(input string) bool {
			source, err := os.Stat(input)
			return err == nil && os.SameFile(source, target)
		}) {
			return true
		}
	}
	return false
}
