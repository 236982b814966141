package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/collect"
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
	cmd.AddCommand(newSocrataCommand(), newArcGISCommand(), newGBFSCommand(), newURLCommand(), newFlickrCommand(), newCollectWeatherCommand(), newCollectPlacesCommand())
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
			return common.run(cmd, func(zone *time.Location, _ geo.Area) (collect.Source, error) {
				if zone == nil {
					return nil, errors.New("the feed's times are local: give the city's --tz, or an --area")
				}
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
	common.register(cmd)
	_ = cmd.MarkFlagRequired("time")
	return cmd
}

func newArcGISCommand() *cobra.Command {
	var layer collect.ArcGISOptions
	var common collectFlags
	var active bool
	cmd := &cobra.Command{
		Use:   "arcgis URL",
		Short: "Collect an ArcGIS layer, with a history or of active incidents",
		Long: `Collect the points of an ArcGIS layer. URL ends in FeatureServer/N or MapServer/N, perhaps with /query.
The fields and the zone are found if they can be. A token, if one is needed, comes from ` + arcGISTokenVariable + `.`,
		Example: "  throng collect arcgis https://gis.example.gov/arcgis/rest/services/Calls/MapServer/0 --every 5m -o calls.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return common.run(cmd, func(*time.Location, geo.Area) (collect.Source, error) {
				layer.URL, layer.Token = args[0], os.Getenv(arcGISTokenVariable)
				if cmd.Flags().Changed("active") {
					layer.Active = &active
				}
				return collect.NewArcGIS(layer)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&layer.Time, "time", "", "the `FIELD` of times (default: found)")
	flags.StringSliceVar(&layer.ID, "id", nil, "the `FIELDS` that together identify a row (default: its time and place)")
	flags.StringVar(&layer.Text, "text", "", "the `FIELD` of text")
	flags.StringSliceVar(&layer.Tags, "tags", nil, "`FIELDS` of categories, each of which gives a tag, or none (default: found)")
	flags.StringVar(&layer.Filter, "filter", "", "keep the rows that meet an SQL `CONDITION`")
	flags.BoolVar(&active, "active", false, "the layer drops closed incidents; --active=false says that it keeps them (default: told by their age)")
	flags.BoolVar(&layer.LocalTimes, "local-times", false, "the layer holds local times where it should hold UTC")
	common.register(cmd)
	return cmd
}

func newGBFSCommand() *cobra.Command {
	var common collectFlags
	cmd := &cobra.Command{
		Use:   "gbfs URL",
		Short: "Collect the departures from a bike system's stations",
		Long: `Count the bikes that leave each station in each quarter hour. URL is the system's gbfs.json.
The feed has no history, so poll it often and evenly.`,
		Example: "  throng collect gbfs https://gbfs.example.com/gbfs.json --every 1m -o bikes.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return common.run(cmd, func(*time.Location, geo.Area) (collect.Source, error) {
				if cmd.Flags().Changed("from") {
					return nil, errors.New("a bike system's feed has no history, so --from has no meaning")
				}
				return collect.NewGBFS(args[0])
			})
		},
	}
	common.register(cmd)
	_ = cmd.Flags().MarkHidden("from")
	return cmd
}

func newURLCommand() *cobra.Command {
	var common collectFlags
	var in inputFlags
	cmd := &cobra.Command{
		Use:     "url URL",
		Short:   "Poll any address that gives a file of posts, and keep what is new",
		Example: "  throng collect url https://data.example.gov/calls/last-day.csv --every 10m -o calls.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o, err := in.options()
			if err != nil {
				return err
			}
			return common.run(cmd, func(*time.Location, geo.Area) (collect.Source, error) {
				return collect.NewDownload(collect.DownloadOptions{URL: args[0], InputZone: o.InputZone, Spell: asFlag, Read: read.Options{
					Columns: o.Columns, Where: o.Where, TimeFormat: o.TimeFormat, IgnoreOffsets: o.IgnoreOffsets,
					Encoding: o.Encoding, CRS: o.CRS, Stations: o.Stations, StationKey: o.StationKey,
				}})
			})
		},
	}
	common.register(cmd)
	in.registerColumns(cmd)
	return cmd
}

func newFlickrCommand() *cobra.Command {
	var search collect.FlickrOptions
	var common collectFlags
	cmd := &cobra.Command{
		Use:   "flickr",
		Short: "Collect the public geotagged photos of an area",
		Long: `Collect the public geotagged photos of an area. --from and --to are times of upload; a post's own time
is when the photo was taken. Your API key, which needs a paid account, comes from ` + flickrKeyVariable + `.`,
		Example: "  throng collect flickr --area 52.52,13.405,15km -o photos.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return common.run(cmd, func(_ *time.Location, area geo.Area) (collect.Source, error) {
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
	common.register(cmd)
	_ = cmd.MarkFlagRequired("area")
	return cmd
}
