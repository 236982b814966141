package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/throng/throng/read"
)

// GBFS is a bike system's stations, in versions 1 to 3 of the General Bikeshare Feed Specification.
type GBFS struct {
	address *url.URL
	caller  *caller
	// files are the addresses that the system lists, and stations what it last said of those, at informed.
	files    map[string]string
	stations map[scalar]stationInformation
	informed time.Time
}

// NewGBFS checks the address of a system's gbfs.json. It makes no request.
func NewGBFS(address string) (*GBFS, error) {
	parsed, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	return &GBFS{address: parsed, caller: newRoamingCaller(parsed)}, nil
}

// Query names the system.
func (g *GBFS) Query() string { return "gbfs " + discreet(g.address) }

func (g *GBFS) survey(ctx context.Context, memory *Memory) error {
	if err := g.inform(ctx); err != nil {
		return err
	}
	if address := g.files["system_information"]; address != "" && memory.Zone == "" {
		var system struct{ Data struct{ Timezone string } }
		if err := g.get(ctx, address, &system); err != nil {
			return err
		}
		// A system that says UTC has left a default in place.
		if zone, err := time.LoadLocation(system.Data.Timezone); err == nil && !slices.Contains([]string{"UTC", "Etc/UTC", "GMT", "Local"}, zone.String()) {
			memory.Zone = zone.String()
		}
	}
	var places []Item
	for _, station := range g.stations {
		places = append(places, Item{Post: Post{Lat: station.Lat.number(), Lon: station.Lon.number()}})
	}
	return memory.learnZone(places)
}

func (g *GBFS) feed(cursor *Cursor, zone *time.Location) Feed {
	return &dockFeed{GBFS: g, memory: &cursor.Memory, zone: zone}
}

func (g *GBFS) get(ctx context.Context, address string, into any) error {
	return g.caller.call(ctx, request{url: address, decode: func(body []byte) error {
		if json.Unmarshal(body, into) != nil {
			return unavailable("its answer is not in the form of GBFS")
		}
		return nil
	}})
}

// discover reads the list of files, which before version 3 is by language.
func (g *GBFS) discover(ctx context.Context) error {
	var discovery struct{ Data map[string]json.RawMessage }
	if err := g.get(ctx, g.address.String(), &discovery); err != nil {
		return err
	}
	var list struct{ Feeds []struct{ Name, URL string } }
	_ = json.Unmarshal(discovery.Data["feeds"], &list.Feeds) // it may be absent
	for _, language := range append([]string{"en"}, slices.Sorted(maps.Keys(discovery.Data))...) {
		if list.Feeds == nil {
			_ = json.Unmarshal(discovery.Data[language], &list)
		}
	}
	files := map[string]string{}
	for _, file := range list.Feeds {
		if !slices.Contains([]string{"system_information", "station_information", "station_status"}, file.Name) {
			continue
		}
		address, err := g.address.Parse(file.URL)
		if err == nil {
			address, err = parseAddress(address.String())
		}
		if err != nil || !mayLead(g.address, address) {
			return fmt.Errorf("the system lists its %s at an address that is not public", file.Name)
		}
		files[file.Name], g.caller.keys = address.String(), slices.Compact(slices.Sorted(slices.Values(append(g.caller.keys, keysIn(address)...))))
	}
	switch {
	case len(list.Feeds) == 0:
		return errors.New("the address must be that of the system's gbfs.json, which lists its feeds")
	case files["station_information"] == "" || files["station_status"] == "":
		return errors.New("the system lists no stations; vehicles without docks change their ids, and tell of no trips")
	}
	g.files = files
	return nil
}

type stationInformation struct {
	ID       scalar `json:"station_id"`
	Name     stationName
	Lat, Lon scalar
}

// stationName is a text or, from version 3, the first of a list by language.
type stationName string

func (n *stationName) UnmarshalJSON(data []byte) error {
	var texts []struct{ Text string }
	if json.Unmarshal(data, &texts) == nil && len(texts) > 0 {
		*n = stationName(texts[0].Text)
		return nil
	}
	return (*scalar)(n).UnmarshalJSON(data)
}

// inform learns where the files and the stations are.
func (g *GBFS) inform(ctx context.Context) error {
	if err := g.discover(ctx); err != nil {
		return err
	}
	var information struct {
		Data struct{ Stations []stationInformation }
	}
	if err := g.get(ctx, g.files["station_information"], &information); err != nil {
		return err
	} else if len(information.Data.Stations) == 0 {
		return unavailable("it lists no station")
	}
	g.stations, g.informed = map[scalar]stationInformation{}, g.caller.now()
	for _, station := range information.Data.Stations {
		g.stations[station.ID] = station
	}
	return nil
}

type stationStatus struct {
	ID                scalar `json:"station_id"`
	BikesAvailable    scalar `json:"num_bikes_available"`
	BikesDisabled     scalar `json:"num_bikes_disabled"`
	VehiclesAvailable scalar `json:"num_vehicles_available"`
	VehiclesDisabled  scalar `json:"num_vehicles_disabled"`
	Installed         scalar `json:"is_installed"`
	Renting           scalar `json:"is_renting"`
	LastReported      scalar `json:"last_reported"`
}

// bikes counts the disabled too, since a bike that is reported broken has not left.
func (s stationStatus) bikes() (bikes int, known bool) {
	const most = 10_000
	available := cmp.Or(s.VehiclesAvailable, s.BikesAvailable)
	all := available.number() + cmp.Or(s.VehiclesDisabled, s.BikesDisabled).number()
	if available == "" || !(all >= 0 && all <= most) {
		return 0, false
	}
	return int(all), true
}

func (s stationStatus) isOpen() bool {
	return !slices.ContainsFunc([]scalar{s.Installed, s.Renting}, func(flag scalar) bool { return flag == "0" || flag == "false" })
}

// instant reads Unix time or RFC 3339. It is zero for anything else, and for the dates near 1970 that stand for never.
func (s scalar) instant() time.Time {
	t, _, err := read.ParseTime(string(s), time.UTC)
	if err != nil || t.Year() < 2000 {
		return time.Time{}
	}
	return t
}

// status returns the stations' state, and its time by the system's own clock.
func (g *GBFS) status(ctx context.Context) (stations []stationStatus, at time.Time, err error) {
	const informEvery, fastestClock = time.Hour, 15 * time.Minute
	now := g.caller.now()
	if now.Sub(g.informed) >= informEvery {
		// The stations of an hour ago will do, and a poll that is given up loses departures.
		if err := g.inform(ctx); err != nil && g.stations == nil {
			return nil, at, err
		}
	}
	var status struct {
		LastUpdated scalar `json:"last_updated"`
		Data        struct{ Stations []stationStatus }
	}
	if err := g.get(ctx, g.files["station_status"], &status); err != nil {
		return nil, at, err
	}
	switch at = status.LastUpdated.instant(); {
	case at.IsZero() || len(status.Data.Stations) == 0:
		err = unavailable("its station_status has no time or no station")
	case at.After(g.caller.now().Add(fastestClock)):
		err = unavailable("its clock is ahead, at %s", at.Format(time.RFC3339))
	}
	return status.Data.Stations, at, err
}
