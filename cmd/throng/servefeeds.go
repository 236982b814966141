package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/feeds"
)

// feedEntry is an entry of the file of --feeds. Apart from region, name and kind, its keys
// are the flags of that kind's collect command, so that both mean the same and are checked alike.
type feedEntry map[string]any

// flagDashes are left out of a message about a flag, which is a key here.
var flagDashes = regexp.MustCompile(`(^|[ "])(?:-\w, )?--([a-z])`)

// loadFeeds makes no request, and never quotes an address, which may hold a key.
func loadFeeds(path string) (list []feeds.Feed, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries []feedEntry
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := decoder.Decode(&entries); err != nil || decoder.More() {
		return nil, fmt.Errorf("%s is not a JSON list of feeds: %w", path, cmp.Or(err, errors.New("more follows the list")))
	}
	for i, entry := range entries {
		feed, err := entry.feed()
		if err == nil {
			err = checkAmong(list, feed)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: feed %d: %s", path, i+1, flagDashes.ReplaceAllString(err.Error(), "$1$2"))
		}
		list = append(list, feed)
	}
	return list, nil
}

func checkAmong(others []feeds.Feed, feed feeds.Feed) error {
	for _, other := range others {
		switch {
		case other.Region != feed.Region:
		case other.Weather != nil && feed.Weather != nil:
			return fmt.Errorf("the region %s has its weather already", feed.Region)
		case other.Name == feed.Name:
			return fmt.Errorf("the region %s has a feed named %s already; give this one a name", feed.Region, feed.Name)
		}
	}
	return nil
}

// take removes a key, and returns its text.
func (e feedEntry) take(key string) string {
	value, given := e[key]
	delete(e, key)
	if !given {
		return ""
	}
	return fmt.Sprint(value)
}

func (e feedEntry) feed() (feed feeds.Feed, err error) {
	feed.Region, feed.Kind = e.take("region"), e.take("kind")
	feed.Name = cmp.Or(e.take("name"), feed.Kind)
	commands := newFeedCommands()
	at := slices.IndexFunc(commands, func(c *feedCommand) bool { return c.Name() == feed.Kind })
	if at < 0 && feed.Kind != "weather" {
		return feed, errors.New("the kind must be socrata, arcgis, gbfs, url, flickr or weather")
	}
	if !api.ValidName(feed.Region) || !api.ValidName(feed.Name) {
		return feed, errors.New("the region and the name must be " + api.NameRule)
	}
	pause := cmp.Or(e.take("every"), map[string]string{"gbfs": "1m", "weather": "1h"}[feed.Kind], "5m")
	feed.Options.Every, err = time.ParseDuration(pause)
	if err != nil || feed.Options.Every < time.Second {
		return feed, errors.New("every must be a duration of at least 1s, such as 5m")
	}
	if at < 0 {
		feed.Weather, err = e.weather()
		return feed, err
	}
	return e.posts(feed, commands[at])
}

func (e feedEntry) weather() (*collect.WeatherOptions, error) {
	o := &collect.WeatherOptions{
		ForecastURL: cmp.Or(e.take("url"), collect.ForecastURL), ArchiveURL: cmp.Or(e.take("archive_url"), collect.ArchiveURL),
		Key: os.Getenv(openMeteoKeyVariable),
	}
	area, _, err := areaAndZone(e.take("area"), "UTC")
	switch {
	case err != nil:
		return nil, err
	case len(e) > 0:
		return nil, fmt.Errorf("weather takes no %.40q", slices.Min(slices.Collect(maps.Keys(e))))
	case area == nil:
		return nil, errors.New("weather needs an area")
	}
	o.At = area.Bounds().Centre()
	return o, o.Check()
}

func (e feedEntry) posts(feed feeds.Feed, command *feedCommand) (feeds.Feed, error) {
	var address string
	if command.Flags().Lookup("url") == nil {
		address = e.take("url")
	}
	if err := e.setFlags(command.Command); err != nil {
		return feed, err
	}
	flags := &command.common
	area, zone, err := areaAndZone(flags.area, flags.zone)
	_, fromErr := timeFlag("--from", flags.from, time.UTC)
	if err := cmp.Or(err, fromErr, flags.checkTiming()); err != nil {
		return feed, err
	}
	feed.Zone, feed.Options.Area, feed.From = zone, area, flags.from
	feed.Source = func() (collect.Source, error) { return command.source(address, zone, area) }
	feed.Adapt = func(suited collect.Timing) collect.Timing { return flags.timing(command.Command, suited) }
	_, err = feed.Source()
	return feed, err
}

func (e feedEntry) setFlags(cmd *cobra.Command) error {
	for _, key := range slices.Sorted(maps.Keys(e)) {
		name := strings.ReplaceAll(key, "_", "-")
		if cmd.Flags().Lookup(name) == nil || slices.Contains([]string{"output", "server", "ca", "cursor", "to"}, name) {
			return fmt.Errorf("%s takes no %.40q", cmd.Name(), key)
		}
		values, isList := e[key].([]any)
		if !isList {
			values = []any{e[key]}
		}
		if kind := cmd.Flags().Lookup(name).Value.Type(); isList && kind != "stringSlice" && kind != "stringArray" {
			return fmt.Errorf("%s takes one value, not a list", key)
		}
		for _, value := range values {
			if _, isObject := value.(map[string]any); isObject || value == nil {
				return fmt.Errorf("%s must be a text, a number, true or false", key)
			}
			if err := cmd.Flags().Set(name, fmt.Sprint(value)); err != nil {
				return err
			}
		}
	}
	return cmd.ValidateRequiredFlags()
}
