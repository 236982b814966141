package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/locale/region"
	"github.com/throng/throng/read"
)

// collectFlags are the flags that every feed has.
type collectFlags struct {
	remote                     remoteFlags
	zone, area, from, to       string
	output, region, cursorPath string
	overlap, every             time.Duration
	lateness, patience         time.Duration
}

func (f *collectFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.zone, "tz", "", "the city's time `ZONE` (default: from --area, or from the feed)")
	flags.StringVar(&f.area, "area", "", "keep an `AREA`: LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH or a GeoJSON file")
	flags.StringVar(&f.from, "from", "", "start at this local date or `TIME` (default: where the last run stopped, else four weeks ago)")
	flags.StringVar(&f.to, "to", "", "stop before this local date or `TIME` (default: now)")
	flags.DurationVar(&f.every, "every", 0, "keep polling, with this `PAUSE` between polls, such as 5m")
	flags.DurationVar(&f.overlap, "overlap", 0, "look back by this `DURATION` in each poll, for rows published late (default: 24h; 6h for Flickr)")
	flags.StringVarP(&f.output, "output", "o", "", "append the posts to a JSON Lines `FILE`")
	f.remote.register(cmd)
	flags.StringVar(&f.region, "region", "", "the `NAME` of the server's region, which is made if need be")
	flags.DurationVar(&f.lateness, "lateness", 0, "keep the server's watermark this `DURATION` behind the feed (default: 15m; 24h for Flickr, none for bikes)")
	flags.DurationVar(&f.patience, "patience", 0, "take the feed for dead after this `DURATION` with nothing newer; 0 is never (default: 36h; 3h for active incidents, 2h for bikes)")
	flags.StringVar(&f.cursorPath, "cursor", "", "keep the place in this `FILE` (default: FILE.cursor, or REGION.FEED.cursor)")
	cmd.MarkFlagsOneRequired("output", "server")
	cmd.MarkFlagsMutuallyExclusive("output", "server")
	cmd.MarkFlagsRequiredTogether("server", "region")
}

func (f *collectFlags) checkTiming() error {
	if f.overlap < 0 || f.lateness < 0 || f.patience < 0 {
		return usagef("--overlap, --lateness and --patience cannot be negative")
	}
	return nil
}

func (f *collectFlags) check() error {
	switch {
	case f.every != 0 && f.every < time.Second:
		return usagef("--every must be at least 1s")
	case f.output == "-" || f.output == "" && f.remote.server == "":
		return usagef("-o needs a file, since a collection is resumed")
	case f.output != "" && filepath.Clean(f.output) == filepath.Clean(f.cursorPath):
		return usagef("-o and --cursor name the same file")
	}
	return nil
}

// areaAndZone reads --area and --tz. The zone is by default the area's, and each is nil if nothing tells it.
func areaAndZone(areaText, zoneName string) (area geo.Area, zone *time.Location, err error) {
	zone, err = zoneFlag("--tz", zoneName)
	if err != nil || areaText == "" {
		return nil, zone, err
	}
	area, err = geo.LoadArea(areaText)
	if err != nil {
		return nil, nil, usagef("--area: %w", err)
	}
	if zone == nil {
		zone, err = region.ZoneAt(area.Bounds().Centre())
	}
	return area, zone, err
}

// spanFlags reads --from and --to.
func spanFlags(fromText, toText string, zone *time.Location) (from, to time.Time, err error) {
	from, fromErr := timeFlag("--from", fromText, zone)
	to, toErr := timeFlag("--to", toText, zone)
	err = cmp.Or(fromErr, toErr)
	if err == nil && !to.IsZero() && !to.After(from) {
		err = usagef("--to must be after --from")
	}
	return from, to, err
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

func (f *collectFlags) run(cmd *cobra.Command, newSource func(*time.Location, geo.Area) (collect.Source, error)) error {
	area, zone, err := areaAndZone(f.area, f.zone)
	_, _, spanErr := spanFlags(f.from, f.to, cmp.Or(zone, time.UTC)) // before any request
	if err := cmp.Or(f.checkTiming(), f.check(), err, spanErr); err != nil {
		return err
	}
	source, err := newSource(zone, area)
	if err != nil {
		return usageError{err}
	}
	cursor, err := collect.OpenCursor(cmp.Or(f.cursorPath, cmp.Or(f.output, filepath.Base(f.region)+"."+cmd.Name())+".cursor"), source)
	if err != nil {
		return err
	}
	defer cursor.Close()
	feed, zone, err := collect.Start(cmd.Context(), source, cursor, zone)
	if err != nil {
		return harmless(err)
	}
	timing := f.timing(cmd, collect.TimingOf(feed))
	options := collect.Options{Area: area, Overlap: timing.Overlap, Every: f.every, Patience: timing.Patience}
	options.From, options.To, err = spanFlags(f.from, f.to, zone)
	if err != nil {
		return err
	}
	sink, err := f.sink(cmd, cursor, zone, timing)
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
	if err == nil || f.every > 0 && errors.Is(err, context.Canceled) { // that is how polling ends
		return nil
	}
	return harmless(err)
}

// harmless is for an error that may quote a feed.
func harmless(err error) error { return errors.New(words.Harmless(err.Error())) }

// timing returns a feed's own, but for the flags that were given.
func (f *collectFlags) timing(cmd *cobra.Command, timing collect.Timing) collect.Timing {
	if cmd.Flags().Changed("overlap") {
		timing.Overlap = f.overlap
	}
	if cmd.Flags().Changed("lateness") {
		timing.Lateness = f.lateness
	}
	if cmd.Flags().Changed("patience") {
		timing.Patience = f.patience
	}
	return timing
}

func (f *collectFlags) sink(cmd *cobra.Command, cursor *collect.Cursor, zone *time.Location, timing collect.Timing) (collect.Sink, error) {
	if f.output != "" {
		return collect.NewFile(f.output, cursor)
	}
	server, err := f.remote.connect(cmd)
	if err != nil {
		return nil, err
	}
	return collect.NewServer(cmd.Context(), server, collect.ServerOptions{Region: f.region, Zone: zone, Lateness: timing.Lateness, Patience: timing.Patience})
}

func printPoll(cmd *cobra.Command, poll collect.Poll, zone *time.Location) {
	local := func(t time.Time) string { return t.In(zone).Format(time.DateTime) }
	printNotes(cmd, poll.Notes)
	for _, gap := range poll.Gaps {
		cmd.PrintErrf("Gap from %s to %s: %s\n", local(gap.Start), local(gap.End), gap.Reason)
	}
	line := "Collected " + words.Plural(poll.Stored, "new post") + ", up to " + local(poll.Through)
	if len(poll.Skipped) > 0 {
		line += "; skipped: " + words.Tally(poll.Skipped)
	}
	if poll.Silence > 0 {
		line += "; the feed has brought nothing newer for " + poll.Silence.Round(time.Second).String()
	}
	if poll.Outage != nil {
		line += "; the rest waits for the next poll, as " + poll.Outage.Error()
	}
	cmd.PrintErrln(words.Harmless(line))
}
