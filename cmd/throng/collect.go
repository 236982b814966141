package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/collect"
	"github.com/throng/throng/internal/region"
	"github.com/throng/throng/internal/words"
	"github.com/throng/throng/read"
)

const (
	socrataTokenVariable = "SOCRATA_APP_TOKEN"
	flickrKeyVariable    = "FLICKR_API_KEY"
)

func newCollectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Pull posts from a public feed into a file or a server",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("name a feed: socrata or flickr") },
	}
	cmd.AddCommand(newSocrataCommand(), newFlickrCommand())
	return cmd
}

func newSocrataCommand() *cobra.Command {
	var dataset collect.SocrataOptions
	var common collectFlags
	cmd := &cobra.Command{
		Use:   "socrata URL",
		Short: "Collect a Socrata data set, such as a city's 311 or 911 calls",
		Long: `Collect the rows of a Socrata data set. URL is the data set's page or its API endpoint, and columns
go by their API field names. An app token, if you have one, comes from ` + socrataTokenVariable + `.`,
		Example: `  throng collect socrata https://data.seattle.gov/resource/kzjm-xkqj --tz America/Los_Angeles \
    --time datetime --tags type --id incident_number -o calls.jsonl`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return common.run(cmd, func(zone *time.Location, _ geo.Area) (collect.Feed, error) {
				dataset.URL, dataset.Zone, dataset.Token = args[0], zone, os.Getenv(socrataTokenVariable)
				return collect.NewSocrata(dataset)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&dataset.Time, "time", "", "the `COLUMN` of times (required)")
	flags.StringVar(&dataset.Lat, "lat", "latitude", "the `COLUMN` of latitudes")
	flags.StringVar(&dataset.Lon, "lon", "longitude", "the `COLUMN` of longitudes")
	flags.StringVar(&dataset.Point, "point", "", "a point or location `COLUMN`, instead of --lat and --lon")
	flags.StringVar(&dataset.ID, "id", "", "the `COLUMN` of ids (default: the portal's, which change if the data set is replaced)")
	flags.StringVar(&dataset.Text, "text", "", "the `COLUMN` of text")
	flags.StringSliceVar(&dataset.Tags, "tags", nil, "`COLUMNS` of categories, each of which gives a tag")
	flags.StringVar(&dataset.Filter, "filter", "", "keep the rows that meet a SoQL `CONDITION`")
	flags.IntVar(&dataset.API, "api", 2, "the `VERSION` of the API: 2, or 3, which needs a token")
	common.register(cmd, 24*time.Hour, 15*time.Minute)
	_ = cmd.MarkFlagRequired("time")
	return cmd
}

func newFlickrCommand() *cobra.Command {
	var search collect.FlickrOptions
	var common collectFlags
	cmd := &cobra.Command{
		Use:   "flickr",
		Short: "Collect the public geotagged photos of an area",
		Long: `Collect the public geotagged photos of an area. --from and --to are times of upload; a post's own time
is when the photo was taken. Your API key comes from ` + flickrKeyVariable + `.`,
		Example: "  throng collect flickr --area 52.52,13.405,15km -o photos.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return common.run(cmd, func(_ *time.Location, area geo.Area) (collect.Feed, error) {
				search.Key = os.Getenv(flickrKeyVariable)
				if search.Key == "" {
					return nil, errors.New("set " + flickrKeyVariable + " to your Flickr API key")
				}
				search.Box = area.Bounds()
				return collect.NewFlickr(search)
			})
		},
	}
	cmd.Flags().StringVar(&search.URL, "url", collect.FlickrURL, "the API's `URL`")
	common.register(cmd, 6*time.Hour, 24*time.Hour)
	_ = cmd.MarkFlagRequired("area")
	return cmd
}

// collectFlags are the flags that every feed has.
type collectFlags struct {
	remote                     remoteFlags
	zone, area, from, to       string
	output, region, cursorPath string
	overlap, every             time.Duration
	lateness, patience         time.Duration
}

func (f *collectFlags) register(cmd *cobra.Command, overlap, lateness time.Duration) {
	flags := cmd.Flags()
	flags.StringVar(&f.zone, "tz", "", "the city's time `ZONE` (default: from --area)")
	flags.StringVar(&f.area, "area", "", "keep an `AREA`: LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH or a GeoJSON file")
	flags.StringVar(&f.from, "from", "", "start at this local date or `TIME` (default: where the last run stopped, else four weeks ago)")
	flags.StringVar(&f.to, "to", "", "stop before this local date or `TIME` (default: now)")
	flags.DurationVar(&f.every, "every", 0, "keep polling, with this `PAUSE` between polls, such as 5m")
	flags.DurationVar(&f.overlap, "overlap", overlap, "look back by this `DURATION` in each poll, for rows published late")
	flags.StringVarP(&f.output, "output", "o", "", "append the posts to a JSON Lines `FILE`")
	f.remote.register(cmd)
	flags.StringVar(&f.region, "region", "", "the `NAME` of the server's region, which is made if need be")
	flags.DurationVar(&f.lateness, "lateness", lateness, "keep the server's watermark this `DURATION` behind the feed")
	flags.DurationVar(&f.patience, "patience", 36*time.Hour, "take the feed for dead after this `DURATION` with nothing newer; 0 is never")
	flags.StringVar(&f.cursorPath, "cursor", "", "keep the place in this `FILE` (default: FILE.cursor, or REGION.FEED.cursor)")
	cmd.MarkFlagsOneRequired("output", "server")
	cmd.MarkFlagsMutuallyExclusive("output", "server")
	cmd.MarkFlagsRequiredTogether("server", "region")
}

func (f *collectFlags) options() (o collect.Options, zone *time.Location, err error) {
	o.Overlap, o.Every, o.Patience = f.overlap, f.every, f.patience
	switch {
	case f.overlap < 0 || f.lateness < 0 || f.patience < 0:
		return o, nil, usagef("--overlap, --lateness and --patience cannot be negative")
	case f.every != 0 && f.every < time.Second:
		return o, nil, usagef("--every must be at least 1s")
	case f.output == "-" || f.output == "" && f.remote.server == "":
		return o, nil, usagef("-o needs a file, since a collection is resumed")
	case f.output != "" && filepath.Clean(f.output) == filepath.Clean(f.cursorPath):
		return o, nil, usagef("-o and --cursor name the same file")
	case f.area != "" || f.zone == "":
		if f.area == "" {
			return o, nil, usagef("the feed's times are local: give the city's --tz, or an --area")
		}
		o.Area, err = geo.LoadArea(f.area)
		if err != nil {
			return o, nil, usagef("--area: %w", err)
		}
	}
	zone, err = zoneFlag("--tz", f.zone)
	if zone == nil && err == nil {
		zone, err = region.ZoneAt(o.Area.Bounds().Centre())
	}
	if err != nil {
		return o, nil, err
	}
	var toErr error
	o.From, err = timeFlag("--from", f.from, zone)
	o.To, toErr = timeFlag("--to", f.to, zone)
	err = cmp.Or(err, toErr)
	if err == nil && !o.To.IsZero() && !o.To.After(o.From) {
		err = usagef("--to must be after --from")
	}
	return o, zone, err
}

// timeFlag returns the zero time for an empty flag.
func timeFlag(flag, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	t, _, err := read.ParseTime(text, zone)
	if err != nil {
		return t, usagef("%s: %w", flag, err)
	}
	return t, nil
}

func (f *collectFlags) run(cmd *cobra.Command, newFeed func(*time.Location, geo.Area) (collect.Feed, error)) error {
	options, zone, err := f.options()
	if err != nil {
		return err
	}
	feed, err := newFeed(zone, options.Area)
	if err != nil {
		return usageError{err}
	}
	cursor, err := collect.OpenCursor(cmp.Or(f.cursorPath, cmp.Or(f.output, filepath.Base(f.region)+"."+cmd.Name())+".cursor"), feed)
	if err != nil {
		return err
	}
	defer cursor.Close()
	sink, err := f.sink(cmd, cursor, zone)
	if err != nil {
		return err
	}

	progress, stop := newProgress(cmd)
	defer stop()
	options.Progress = progress
	options.Report = func(poll collect.Poll) {
		stop() // only the first poll is long
		printPoll(cmd, poll, zone)
	}
	err = collect.Run(cmd.Context(), feed, sink, cursor, options)
	switch {
	case err == nil, f.every > 0 && errors.Is(err, context.Canceled): // that is how polling ends
		return nil
	default:
		return errors.New(words.Harmless(err.Error())) // it may quote the feed
	}
}

func (f *collectFlags) sink(cmd *cobra.Command, cursor *collect.Cursor, zone *time.Location) (collect.Sink, error) {
	if f.output != "" {
		return collect.NewFile(f.output, cursor)
	}
	server, err := f.remote.connect(cmd)
	if err != nil {
		return nil, err
	}
	return collect.NewServer(cmd.Context(), server, collect.ServerOptions{Region: f.region, Zone: zone, Lateness: f.lateness, Patience: f.patience})
}

func printPoll(cmd *cobra.Command, poll collect.Poll, zone *time.Location) {
	local := func(t time.Time) string { return t.In(zone).Format(time.DateTime) }
	for _, gap := range poll.Gaps {
		cmd.PrintErrf("Gap from %s to %s: %s\n", local(gap.Start), local(gap.End), gap.Reason)
	}
	line := "Collected " + words.Plural(poll.Stored, "new post") + ", up to " + local(poll.Through)
	if len(poll.Skipped) > 0 {
		line += "; skipped: " + listSkipped(poll.Skipped)
	}
	if poll.Silence > 0 {
		line += "; the feed has brought nothing newer for " + poll.Silence.Round(time.Second).String()
	}
	if poll.Outage != nil {
		line += "; the rest waits for the next poll, as " + poll.Outage.Error()
	}
	cmd.PrintErrln(words.Harmless(line))
}
