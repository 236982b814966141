package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ArcGISOptions chooses a layer of points and its fields. A field that is left empty is found, if it can be.
type ArcGISOptions struct {
	// URL is the layer's, or that of its query.
	URL   string
	Token string // optional

	Time, Text string
	// ID has the fields that together identify a row. By default its time and place do.
	ID     []string
	Tags   []string
	Filter string // an SQL condition
	// Active says whether the layer drops its rows once they are closed. If nil, that is told by their age.
	Active *bool
	// LocalTimes says that the layer holds local times where it should hold UTC.
	LocalTimes bool
}

// ArcGIS is a layer of a feature service or a map service.
type ArcGIS struct {
	ArcGISOptions
	address *url.URL
	name    string
	caller  *caller
	layer   *layer // nil until it has been asked for
	// answered says that the query has worked, in this run or an earlier one.
	answered bool
}

var layerPath = regexp.MustCompile(`(?i)^(.*/([^/]+)/(?:Feature|Map)Server/(\d+))(?:/query)?/?$`)

// NewArcGIS checks the options. It makes no request.
func NewArcGIS(o ArcGISOptions) (*ArcGIS, error) {
	address, err := parseAddress(o.URL)
	if err != nil {
		return nil, err
	}
	parts := layerPath.FindStringSubmatch(address.Path)
	if parts == nil {
		return nil, errors.New("the address must be a layer's, which ends in a number, as .../FeatureServer/0 and .../MapServer/2/query do")
	}
	o.Token, o.Filter = cmp.Or(o.Token, address.Query().Get("token")), cmp.Or(o.Filter, address.Query().Get("where"), "1=1")
	address = &url.URL{Scheme: address.Scheme, Host: address.Host, Path: parts[1]}
	return &ArcGIS{ArcGISOptions: o, address: address, name: parts[2] + "/" + parts[3], caller: newCaller(0, o.Token)}, nil
}

// Query names what decides which rows come, and what they are called.
func (a *ArcGIS) Query() string {
	query := fmt.Sprintf("arcgis %s time=%s local=%v id=%s filter=%s", a.address, a.Time, a.LocalTimes, strings.Join(a.ID, ","), a.Filter)
	if a.Active != nil {
		query += fmt.Sprint(" active=", *a.Active)
	}
	return query
}

func (a *ArcGIS) survey(ctx context.Context, memory *Memory) error {
	if err := a.describe(ctx); err != nil {
		return err
	}
	if memory.Zone == "" {
		var sample featurePage
		if err := a.ask(ctx, "/query", a.layer.listing(a.Filter), &sample); err != nil {
			return err
		}
		if err := memory.learnZone(a.items(sample.Features, time.UTC)); err != nil {
			return err
		}
	}
	if a.Active != nil {
		memory.Active = *a.Active
		return nil
	}
	all, err := a.count(ctx, a.Filter)
	if err != nil {
		return err
	}
	old, err := a.count(ctx, a.within(time.Unix(0, 0), a.caller.now().Add(-activeSpan), time.UTC))
	memory.Active = areActive(old, all)
	return err
}

func (a *ArcGIS) feed(cursor *Cursor, zone *time.Location) Feed {
	a.answered = a.answered || cursor.CaughtUp
	if !cursor.Memory.Active {
		return &layerHistory{ArcGIS: a, zone: zone}
	}
	return &snapshotFeed{Source: a, cursor: cursor, current: true, look: func(ctx context.Context, now time.Time) (page Page, err error) {
		if err := a.describe(ctx); err != nil {
			return page, err
		}
		features, err := a.list(ctx, a.Filter)
		page.Items = a.items(features, zone)
		page.Notes = append(a.doubtClock(page.Items, now.In(zone)), a.layer.account()+"; the layer is taken to show only active incidents")
		return page, err
	}}
}

// doubtClock tells of a newest row that would be of the last hour, were its time a local one.
func (a *ArcGIS) doubtClock(items []Item, now time.Time) []string {
	var newest time.Time
	for _, item := range items {
		newest = later(newest, item.At)
	}
	_, seconds := now.Zone()
	offset := time.Duration(seconds) * time.Second
	if age := now.Sub(newest.Add(-offset)); a.hasLocalTimes() || offset > -2*time.Hour && offset <= 0 || age < 0 || age > time.Hour {
		return nil
	}
	return []string{"the newest row is of " + newest.In(now.Location()).Format("15:04") + ", as if the layer held local times in place of UTC; if it does, start anew with --local-times"}
}

// ask makes one request. The service reports most errors with status 200.
func (a *ArcGIS) ask(ctx context.Context, path string, parameters url.Values, into any) error {
	parameters.Set("f", "json")
	if a.Token != "" {
		parameters.Set("token", a.Token)
	}
	return a.caller.call(ctx, request{url: a.address.String() + path + "?" + parameters.Encode(), decode: func(body []byte) error {
		var failure struct {
			Error *struct {
				Code    scalar
				Message string
				Details []string
			}
			Status   string
			Messages []string
		}
		_ = json.Unmarshal(body, &failure) // what does not fit is no report of an error
		switch e := failure.Error; {
		case failure.Status == "error":
			return unavailable("%s", strings.Join(failure.Messages, " "))
		case e == nil && json.Unmarshal(body, into) != nil:
			return errors.New("the answer is not that of an ArcGIS layer")
		case e == nil:
			return nil
		case slices.Contains([]scalar{"401", "403", "498", "499"}, e.Code), e.Code == "400" && !a.answered:
			return fmt.Errorf("the layer answered with error %s: %s", e.Code, strings.Join(append([]string{e.Message}, e.Details...), " "))
		}
		// A busy server also fails a sound query with 400.
		return unavailable("the layer's error %s: %s", failure.Error.Code, failure.Error.Message)
	}})
}

func (a *ArcGIS) count(ctx context.Context, where string) (int, error) {
	var answer struct{ Count *int }
	if err := a.ask(ctx, "/query", url.Values{"where": {where}, "returnCountOnly": {"true"}}, &answer); err != nil {
		return 0, err
	} else if answer.Count == nil {
		return 0, errors.New("the layer's answer is not a count of rows")
	}
	return *answer.Count, nil
}

type featurePage struct {
	Features              []json.RawMessage
	ExceededTransferLimit bool
}

// maxListed bounds the rows of an active layer, or of a day of any other.
const maxListed = 500_000

var errTooManyRows = fmt.Errorf("the layer has over %d rows to read at once, the limit; narrow it with a filter", maxListed)

// list returns every row that meets a condition, once.
func (a *ArcGIS) list(ctx context.Context, where string) (features []json.RawMessage, err error) {
	if !a.layer.AdvancedQueryCapabilities.SupportsPagination && !a.layer.SupportsPagination {
		return a.listByIDs(ctx, where)
	}
	const mostIdlePages = 100
	listed, idle := map[string]bool{}, 0
	for offset := 0; ; {
		parameters := a.layer.listing(where)
		parameters.Set("orderByFields", a.layer.time+","+a.layer.ObjectIDField)
		parameters.Set("resultOffset", strconv.Itoa(offset))
		parameters.Set("resultRecordCount", strconv.Itoa(a.layer.pageSize()))
		page, err := a.page(ctx, parameters)
		if err != nil {
			return nil, err
		}
		fresh := slices.DeleteFunc(slices.Clone(page.Features), func(feature json.RawMessage) bool { return listed[string(feature)] })
		for _, feature := range fresh {
			listed[string(feature)], idle = true, 0
		}
		features, idle = append(features, fresh...), idle+1
		switch {
		case !page.ExceededTransferLimit:
			return features, nil
		case len(features) > maxListed:
			return nil, errTooManyRows
		case idle > mostIdlePages:
			return nil, errors.New("the layer promises more rows, but its pages bring none")
		}
		// A short page may have been cut off or thinned out. This step passes over no row in either case.
		offset += cmp.Or(len(page.Features), a.layer.pageSize())
	}
}

// listByIDs is for older servers, which cannot page.
func (a *ArcGIS) listByIDs(ctx context.Context, where string) (features []json.RawMessage, err error) {
	const perRequest = 150 // keeps the address under 2,000 characters
	var answer struct {
		ObjectIDFieldName string
		ObjectIDs         []json.Number
	}
	if err := a.ask(ctx, "/query", url.Values{"where": {where}, "returnIdsOnly": {"true"}}, &answer); err != nil {
		return nil, err
	} else if answer.ObjectIDFieldName == "" {
		return nil, unavailable("the layer's answer has no list of ids")
	} else if len(answer.ObjectIDs) > maxListed {
		return nil, errTooManyRows
	}
	ids := map[string]bool{}
	for _, id := range answer.ObjectIDs {
		ids[id.String()] = true
	}
	for some := range slices.Chunk(slices.Sorted(maps.Keys(ids)), min(perRequest, max(1, a.layer.pageSize()/2))) { // rows may share an id
		parameters := a.layer.listing(where)
		parameters.Set("objectIds", strings.Join(some, ","))
		page, err := a.page(ctx, parameters)
		if err != nil {
			return nil, err
		} else if page.ExceededTransferLimit {
			return nil, errors.New("the layer can neither page nor give the rows of a few ids")
		}
		features = append(features, page.Features...)
	}
	return features, nil
}

func (a *ArcGIS) page(ctx context.Context, parameters url.Values) (page featurePage, err error) {
	err = a.ask(ctx, "/query", parameters, &page)
	if err == nil && page.Features == nil {
		err = unavailable("the layer's answer has no list of features")
	}
	a.answered = a.answered || err == nil
	return page, err
}
