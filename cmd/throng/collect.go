package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/read"
)

const (
	socrataTokenVariable = "SOCRATA_APP_TOKEN"
	arcGISTokenVariable  = "ARCGIS_TOKEN"
	flickrKeyVariable    = "FLICKR_API_KEY"
)

func newCollectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Pull posts from a public feed into a file or a server",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("name a feed: socrata, arcgis, gbfs, url or flickr; or weather or places")
		},
	}
	for _, feed := range newFeedCommands() {
		cmd.AddCommand(feed.Command)
	}
	cmd.AddCommand(newCollectWeatherCommand(), newCollectPlacesCommand())
	return cmd
}

// feedCommand is a kind of feed with its flags, which an entry of serve's --feeds sets too.
type feedCommand struct {
	*cobra.Command
	common collectFlags
	source sourceFunc
}

// sourceFunc makes no request, and changes nothing.
type sourceFunc func(address string, zone *time.Location, area geo.Area) (collect.Source, error)

func newFeedCommands() []*feedCommand {
	return []*feedCommand{newSocrataCommand(), newArcGISCommand(), newGBFSCommand(), newURLCommand(), newFlickrCommand()}
}

func newFeedCommand(cmd *cobra.Command, source sourceFunc) *feedCommand {
	c := &feedCommand{Command: cmd, source: source}
	c.common.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return c.common.run(cmd, func(zone *time.Location, area geo.Area) (collect.Source, error) {
			return source(cmd.Flags().Arg(0), zone, area)
		})
	}
	return c
}

func newSocrataCommand() *feedCommand {
	var dataset collect.SocrataOptions
	cmd := &cobra.Command{
		Use:   "socrata URL",
		Short: "Collect a Socrata data set, such as a city's 311 or 911 calls",
		Long: `Collect the rows of a Socrata data set. URL is the data set's page or its API endpoint, and columns
go by their API field names. An app token, if you have one, comes from ` + socrataTokenVariable + `.`,
		Example: `  throng collect socrata https://data.seattle.gov/resource/kzjm-xkqj --tz America/Los_Angeles \
    --time datetime --tags type --id incident_number -o calls.jsonl`,
		Args: cobra.ExactArgs(1),
	}
	feed := newFeedCommand(cmd, func(address string, zone *time.Location, _ geo.Area) (collect.Source, error) {
		if zone == nil {
			return nil, errors.New("the feed's times are local: give the city's --tz, or an --area")
		}
		o := dataset
		o.URL, o.Zone, o.Token = address, zone, os.Getenv(socrataTokenVariable)
		return collect.NewSocrata(o)
	})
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
	_ = cmd.MarkFlagRequired("time")
	return feed
}

func newArcGISCommand() *feedCommand {
	var layer collect.ArcGISOptions
	var active bool
	cmd := &cobra.Command{
		Use:   "arcgis URL",
		Short: "Collect an ArcGIS layer, with a history or of active incidents",
		Long: `Collect the points of an ArcGIS layer. URL ends in FeatureServer/N or MapServer/N, perhaps with /query.
The fields and the zone are found if they can be. A token, if one is needed, comes from ` + arcGISTokenVariable + `.`,
		Example: "  throng collect arcgis https://gis.example.gov/arcgis/rest/services/Calls/MapServer/0 --every 5m -o calls.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	feed := newFeedCommand(cmd, func(address string, _ *time.Location, _ geo.Area) (collect.Source, error) {
		o := layer
		o.URL, o.Token = address, os.Getenv(arcGISTokenVariable)
		if cmd.Flags().Changed("active") {
			o.Active = &active
		}
		return collect.NewArcGIS(o)
	})
	flags := cmd.Flags()
	flags.StringVar(&layer.Time, "time", "", "the `FIELD` of times (default: found)")
	flags.StringSliceVar(&layer.ID, "id", nil, "the `FIELDS` that together identify a row (default: its time and place)")
	flags.StringVar(&layer.Text, "text", "", "the `FIELD` of text")
	flags.StringSliceVar(&layer.Tags, "tags", nil, "`FIELDS` of categories, each of which gives a tag, or none (default: found)")
	flags.StringVar(&layer.Filter, "filter", "", "keep the rows that meet an SQL `CONDITION`")
	flags.BoolVar(&active, "active", false, "the layer drops closed incidents; --active=false says that it keeps them (default: told by their age)")
	flags.BoolVar(&layer.LocalTimes, "local-times", false, "the layer holds local times where it should hold UTC")
	return feed
}

func newGBFSCommand() *feedCommand {
	cmd := &cobra.Command{
		Use:   "gbfs URL",
		Short: "Collect the departures from a bike system's stations",
		Long: `Count the bikes that leave each station in each quarter hour. URL is the system's gbfs.json.
The feed has no history, so poll it often and evenly.`,
		Example: "  throng collect gbfs https://gbfs.example.com/gbfs.json --every 1m -o bikes.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	feed := newFeedCommand(cmd, func(address string, _ *time.Location, _ geo.Area) (collect.Source, error) {
		if cmd.Flags().Changed("from") {
			return nil, errors.New("a bike system's feed has no history, so --from has no meaning")
		}
		return collect.NewGBFS(address)
	})
	_ = cmd.Flags().MarkHidden("from")
	return feed
}

func newURLCommand() *feedCommand {
	var in inputFlags
	cmd := &cobra.Command{
		Use:     "url URL",
		Short:   "Poll any address that gives a file of posts, and keep what is new",
		Example: "  throng collect url https://data.example.gov/calls/last-day.csv --every 10m -o calls.jsonl",
		Args:    cobra.ExactArgs(1),
	}
	feed := newFeedCommand(cmd, func(address string, _ *time.Location, _ geo.Area) (collect.Source, error) {
		o, err := in.options()
		if err != nil {
			return nil, err
		}
		return collect.NewDownload(collect.DownloadOptions{URL: address, InputZone: o.InputZone, Spell: asFlag, Read: read.Options{
			Columns: o.Columns, Where: o.Where, TimeFormat: o.TimeFormat, IgnoreOffsets: o.IgnoreOffsets,
			Encoding: o.Encoding, CRS: o.CRS, Stations: o.Stations, StationKey: o.StationKey,
		}})
	})
	in.registerColumns(cmd)
	return feed
}

func newFlickrCommand() *feedCommand {
	var search collect.FlickrOptions
	cmd := &cobra.Command{
		Use:   "flickr",
		Short: "Collect the public geotagged photos of an area",
		Long: `Collect the public geotagged photos of an area. --from and --to are times of upload; a post's own time
is when the photo was taken. Your API key, which needs a paid account, comes from ` + flickrKeyVariable + `.`,
		Example: "  throng collect flickr --area 52.52,13.405,15km -o photos.jsonl",
		Args:    cobra.NoArgs,
	}
	feed := newFeedCommand(cmd, func(_ string, _ *time.Location, area geo.Area) (collect.Source, error) {
		if area == nil {
			return nil, errors.New("--area cannot be empty")
		}
		o := search
		o.Key, o.Box = os.Getenv(flickrKeyVariable), area.Bounds()
		if o.Key == "" {
			return nil, errors.New("set " + flickrKeyVariable + " to your Flickr API key")
		}
		return collect.NewFlickr(o)
	})
	cmd.Flags().StringVar(&search.URL, "url", collect.FlickrURL, "the API's `URL`")
	_ = cmd.MarkFlagRequired("area")
	return feed
}
