package main

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/feed/push"
)

const (
	slowestReplay = 0.1
	// plannedDays is how far past the posts a calendar's repeats are sent.
	plannedDays = 180
)

type pushFlags struct {
	input            inputFlags
	remote           remoteFlags
	region, places   string
	planned, weather string
	options          push.Options
}

func newPushCommand() *cobra.Command {
	var f pushFlags
	cmd := &cobra.Command{
		Use:   "push FILE... --server URL",
		Short: "Send files of posts to a server",
		Long: `Send files of posts to a server, in time order and with watermarks, and wait until
they are judged. Only the posts that the server lacks are sent, so files may overlap,
and a push that was stopped can be run again. The last quarter hour waits for the
next file, which may have more of it, unless you give --complete.

A region that the server lacks is made, on the manual clock. A file of several
cities becomes a region for each, named NAME-CITY.`,
		Example: `  throng push last-month.csv --server http://127.0.0.1:8080 --region houston --history
  throng push storm.csv --server http://127.0.0.1:8080 --region houston --speed 600`,
		RunE: f.run,
	}
	f.input.register(cmd)
	f.remote.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.region, "region", "", "the region's `NAME` (default: the city's)")
	flags.BoolVar(&f.options.History, "history", false, "record the events, but raise no alert")
	flags.StringVar(&f.options.Holidays, "holidays", "", holidaysUsage)
	flags.StringVar(&f.places, "places", "", "set the region's places from a `FILE`: CSV, GeoJSON or an OpenStreetMap .pbf")
	flags.StringVar(&f.planned, "planned", "", "set the region's scheduled events from a CSV or iCalendar `FILE`")
	flags.StringVar(&f.weather, "weather", "", weatherUsage)
	flags.Float64Var(&f.options.Speed, "speed", 0, "replay `N` times faster than life (default: at once)")
	flags.BoolVar(&f.options.Complete, "complete", false, "judge the last quarter hour too: no more of its posts will come")
	flags.BoolVar(&f.options.Late, "late", false, "also send posts of a judged time for which the log is gone; they may count twice")
	_ = cmd.MarkFlagRequired("server")
	return cmd
}

func (f *pushFlags) run(cmd *cobra.Command, paths []string) error {
	if f.region != "" && !api.ValidName(f.region) {
		return usagef("--region must be %s", api.NameRule)
	}
	if speed := f.options.Speed; speed != 0 && !(speed >= slowestReplay) {
		return usagef("--speed must be %v or more", slowestReplay)
	}
	c, err := f.remote.connect(cmd)
	if err != nil {
		return err
	}
	if f.places != "" {
		f.options.Places, err = throng.ReadPlaces(f.places)
		if err != nil {
			return err
		}
	}
	data, err := f.input.read(cmd, paths, throng.LoadAll)
	if err != nil {
		return err
	}
	nameRegions(data.Regions, f.region)
	if err := f.readExplanations(cmd, c, data); err != nil {
		return err
	}
	summaries, err := f.send(cmd, c, data)
	if err != nil {
		return err
	}
	leftOut := 0
	for _, summary := range summaries {
		fmt.Fprintln(cmd.OutOrStdout(), describePush(summary))
		leftOut += summary.LeftOut
		for _, rows := range summary.Skipped {
			leftOut += rows
		}
	}
	if leftOut > 0 {
		return fmt.Errorf("left out %s; the server has all the others", words.Plural(leftOut, "post"))
	}
	return nil
}

// readExplanations reads the weather and the schedule, whose venues are among --places, or else those that the server has.
func (f *pushFlags) readExplanations(cmd *cobra.Command, c *client.Client, data *throng.Data) (err error) {
	f.options.Weather, err = readWeather(cmd, f.weather, data.Regions[0])
	if err != nil || f.planned == "" {
		return err
	}
	places := f.options.Places
	for i := 0; f.places == "" && i < len(data.Regions); i++ {
		remote, err := c.Region(cmd.Context(), data.Regions[i].Name)
		if err != nil && !errors.Is(err, client.ErrNotFound) {
			return err
		}
		places = append(places, remote.Places...)
	}
	planned, err := readPlanned(cmd, f.planned, data, throng.PlannedOptions{Places: places, DaysAhead: plannedDays})
	f.options.Planned = append([]throng.Known{}, planned...) // a calendar that is all cancelled clears the schedule
	return err
}

func (f *pushFlags) send(cmd *cobra.Command, c *client.Client, data *throng.Data) ([]push.Summary, error) {
	progress, stop := newProgress(cmd)
	defer stop()
	var sent atomic.Int64
	options := f.options
	options.Sent = func(posts int) { progress.Report("sending", sent.Add(int64(posts)), int64(data.Input.Posts)) }

	summaries := make([]push.Summary, len(data.Regions))
	group, ctx := errgroup.WithContext(cmd.Context())
	if options.Speed == 0 { // in a replay all cities unfold together
		group.SetLimit(8)
	}
	for i, region := range data.Regions {
		own := options
		own.Planned = throng.PlannedIn(options.Planned, data.Regions, i)
		if i > 0 { // as in detect, the weather is that of the largest city
			own.Weather = nil
		}
		group.Go(func() (err error) {
			summaries[i], err = push.Region(ctx, c, region, own)
			if err != nil {
				return fmt.Errorf("region %s: %w", region.Name, err)
			}
			return nil
		})
	}
	return summaries, group.Wait()
}

// nameRegions gives the regions names that a server takes, and no two the same.
func nameRegions(regions []throng.Region, given string) {
	if given != "" && len(regions) == 1 {
		regions[0].Name = given
		return
	}
	taken := map[string]int{}
	for i, region := range regions {
		name := slug(given[:min(len(given), 30)] + " " + region.Name)
		taken[name]++
		if taken[name] > 1 {
			name = fmt.Sprint(name, "_", taken[name])
		}
		regions[i].Name = name
	}
}

func slug(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsMark(r):
			return -1
		case api.ValidName(string(r)):
			return r
		}
		return ' '
	}, norm.NFD.String(strings.ToLower(name)))
	plain = strings.Join(strings.Fields(plain), "-")
	if plain == "" {
		return "region"
	}
	return plain[:min(len(plain), 58)]
}

func describePush(summary push.Summary) string {
	region := summary.Region
	line := fmt.Sprintf("%s: sent %s; the server has %s", region.Name, words.Plural(summary.Accepted, "post"), words.Count(region.Posts))
	if region.JudgedUntil != nil {
		line += " and has judged until " + region.JudgedUntil.Format(time.RFC3339)
	}
	line += fmt.Sprintf(". Among those sent: %s, %s late.", words.Plural(summary.Repeats, "repeat"), words.Count(summary.Late))
	if len(summary.Skipped) > 0 {
		line += " It skipped: " + words.Tally(summary.Skipped) + "."
	}
	if weather := summary.Weather; weather.Accepted+len(weather.Skipped) > 0 {
		line += " Weather: " + words.Plural(weather.Accepted, "new observation")
		if len(weather.Skipped) > 0 {
			line += "; skipped: " + words.Tally(weather.Skipped)
		}
		line += "."
	}
	line += describeComparison(summary.Comparison)
	if region.Waiting > 0 && region.Clock == api.ManualClock {
		line += fmt.Sprintf(" Still to be judged: %s, with the next file or with --complete.", words.Plural(region.Waiting, "post"))
	}
	line += " It is " + string(region.State)
	if region.Reason != "" {
		line += ": " + region.Reason
	}
	line += "."
	if len(region.Holes) > 0 {
		line += " Also, " + region.Problem + "."
	}
	return words.Harmless(line)
}

func describeComparison(c push.Comparison) (text string) {
	if c.Held > 0 {
		text += fmt.Sprintf(" It already had %s.", words.Plural(c.Held, "post"))
	}
	if c.Twins > 0 {
		text += fmt.Sprintf(" Equal to stored posts, but with no id to tell, and so kept as others: %s.", words.Plural(c.Twins, "row"))
	}
	if c.LeftOut > 0 {
		text += fmt.Sprintf(" Left out %s that it may have counted, in a part of its log that has expired or been lost; give --late to send them, or --from %s.",
			words.Plural(c.LeftOut, "post"), c.LeftOutBefore.Format(time.RFC3339))
	}
	return text
}
