package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/geo"
)

// inputFlags are the flags of every command that reads files of posts.
type inputFlags struct {
	given                          throng.ReadOptions
	zone, inputZone, area, rejects string
	where                          []string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags, columns := cmd.Flags(), &f.given.Columns
	flags.StringVar(&f.zone, "tz", "", "the city's time `ZONE`, such as Europe/Paris (default: from the coordinates)")
	flags.StringVar(&f.inputZone, "input-tz", "", "the `ZONE` of times with no offset, such as UTC (default: the city's)")
	flags.StringVar(&f.area, "area", "", "keep an `AREA`: LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH or a GeoJSON file")
	flags.StringVar(&f.given.From, "from", "", "keep posts from this local date or `TIME` on")
	flags.StringVar(&f.given.To, "to", "", "keep posts before this local date or `TIME`")
	flags.StringArrayVar(&f.where, "where", nil, "keep rows where `COLUMN=VALUE`; may be repeated")
	flags.StringVar(&columns.Time, "time", "", "the `COLUMN` of times: a name, a position, a dotted path, or DATE+TIME")
	flags.StringVar(&columns.Lat, "lat", "", "the `COLUMN` of latitudes")
	flags.StringVar(&columns.Lon, "lon", "", "the `COLUMN` of longitudes")
	flags.StringVar(&columns.User, "user", "", "the `COLUMN` of authors, or none")
	flags.StringVar(&columns.Text, "text", "", "the `COLUMN` of text, or none")
	flags.StringVar(&columns.Tags, "tags", "", "the `COLUMN` of tags, or none")
	flags.StringVar(&columns.ID, "id", "", "the `COLUMN` of post ids, or none")
	flags.StringVar(&columns.Source, "source", "", "the `COLUMN` that names each row's feed, or none")
	flags.StringVar(&columns.Count, "count", "", "the `COLUMN` that says how many posts a row stands for")
	flags.StringVar(&f.given.TimeFormat, "time-format", "",
		"the `FORMAT` of times: day-first, month-first, unix, unix-ms, spreadsheet, or a pattern such as '%d/%m/%y %H:%M'")
	flags.StringVar(&f.given.Encoding, "encoding", "", "the `CHARSET` of text that is not UTF-8, such as windows-1252")
	flags.StringVar(&f.rejects, "rejects", "", "write the faulty rows, with their reasons, to a CSV `FILE`")
	flags.BoolVar(&f.given.Strict, "strict", false, "fail on the first faulty row")
}

// read reads the files, and tells the user on stderr what was left out.
func (f *inputFlags) read(cmd *cobra.Command, paths []string, load throng.Load) (*throng.Data, error) {
	var data *throng.Data
	err := f.withOptions(cmd, paths, func(options throng.ReadOptions) (err error) {
		options.Load = load
		data, err = throng.Read(cmd.Context(), paths, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	if input := data.Input; input.Posts < input.Rows {
		cmd.PrintErrf("Skipped %d of %d rows: %s.\n", input.Rows-input.Posts, input.Rows, listSkipped(input.Skipped))
	}
	for _, note := range data.Notes {
		cmd.PrintErrln("Note:", note)
	}
	return data, nil
}

// withOptions calls use with the options that the flags stand for, a progress
// bar running and the file of rejects open.
func (f *inputFlags) withOptions(cmd *cobra.Command, paths []string, use func(throng.ReadOptions) error) (err error) {
	if len(paths) == 0 {
		return usagef("name a file of posts, or - for standard input")
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	if f.rejects != "" {
		file, createErr := createRejects(f.rejects, paths)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		options.Rejects = file
	}
	report, stop := newProgress(cmd)
	defer stop()
	options.Progress = report
	return use(options)
}

func (f *inputFlags) options() (options throng.ReadOptions, err error) {
	options = f.given
	if options.Zone, err = zoneFlag("--tz", f.zone); err != nil {
		return options, err
	}
	if options.InputZone, err = zoneFlag("--input-tz", f.inputZone); err != nil {
		return options, err
	}
	if f.area != "" {
		if options.Area, err = geo.LoadArea(f.area); err != nil {
			return options, usagef("--area: %w", err)
		}
	}
	for _, condition := range f.where {
		column, value, ok := strings.Cut(condition, "=")
		if !ok || column == "" {
			return options, usagef("--where: %q is not COLUMN=VALUE", condition)
		}
		options.Where = append(options.Where, throng.Condition{Column: column, Value: value})
	}
	return options, nil
}

// zoneFlag returns the zone that a flag names, or nil if the flag is empty.
func zoneFlag(flag, name string) (zone *time.Location, err error) {
	if name == "" {
		return nil, nil
	}
	if zone, err = time.LoadLocation(name); err != nil {
		return nil, usagef("%s: %q is not a time zone such as America/Chicago or UTC", flag, name)
	}
	return zone, nil
}

// createRejects opens a file that only its owner can read, since rows may hold authors.
func createRejects(path string, inputs []string) (*os.File, error) {
	if existing, err := os.Stat(path); err == nil && existing.Mode().IsRegular() {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
				return nil, usagef("--rejects: %s is one of the files to read", path)
			}
		}
		if err := os.Chmod(path, 0o600); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// listSkipped gives the reasons with their counts, the commonest first.
func listSkipped(skipped map[string]int) string {
	reasons := slices.SortedFunc(maps.Keys(skipped), func(a, b string) int {
		return cmp.Or(cmp.Compare(skipped[b], skipped[a]), cmp.Compare(a, b))
	})
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%s (%d)", reason, skipped[reason])
	}
	return strings.Join(reasons, ", ")
}
