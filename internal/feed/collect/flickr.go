package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/flickr"
)

// FlickrURL is the address of Flickr's API.
const FlickrURL = "https://api.flickr.com/services/rest/"

const (
	flickrPageSize = 250
	flickrMaxTotal = 4000                    // past this many results, pages repeat
	flickrInterval = 1100 * time.Millisecond // the quota is 3,600 calls an hour
)

// flickrPassingErrors say that the search, or the whole service, is unavailable for now.
var flickrPassingErrors = []scalar{"0", "10", "105", "106", "201"}

// FlickrOptions chooses the public photos of an area.
type FlickrOptions struct {
	URL, Key string
	Box      geo.Box
}

// Flickr is a search for photos. Its order is the time of upload; a post's time is when it was taken.
type Flickr struct {
	endpoint url.URL
	key, box string
	caller   *caller
}

// NewFlickr checks the options. It makes no request.
func NewFlickr(o FlickrOptions) (*Flickr, error) {
	endpoint, err := parseAddress(o.URL)
	switch {
	case err != nil:
		return nil, err
	case o.Key == "":
		return nil, errors.New("an API key is needed")
	case o.Box.West > o.Box.East:
		return nil, errors.New("the search cannot cross the 180th meridian; collect each side by itself")
	}
	box := fmt.Sprintf("%.6f,%.6f,%.6f,%.6f", o.Box.West, o.Box.South, o.Box.East, o.Box.North)
	return &Flickr{endpoint: *endpoint, key: o.Key, box: box, caller: newCaller(flickrInterval, o.Key)}, nil
}

// Query names the box that is searched.
func (f *Flickr) Query() string { return "flickr " + f.box }

type flickrResults struct {
	Pages, Total scalar
	Photo        []flickrPhoto
}

type flickrPhoto struct {
	ID, Owner, Title, Tags                            scalar
	Latitude, Longitude, Accuracy                     scalar
	DateUpload                                        scalar
	DateTaken, DateTakenGranularity, DateTakenUnknown scalar
}

// Fetch halves the span until Flickr can list all of it.
func (f *Flickr) Fetch(ctx context.Context, from, to time.Time, take func(Page) error) error {
	from, to = from.Truncate(time.Second), to.Truncate(time.Second)
	if !from.Before(to) {
		return nil
	}
	first, err := f.search(ctx, from, to, 1)
	if err != nil {
		return err
	}
	if first.Total.number() > flickrMaxTotal && to.Sub(from) > time.Second {
		middle := from.Add(to.Sub(from) / 2)
		if err := f.Fetch(ctx, from, middle, take); err != nil {
			return err
		}
		return f.Fetch(ctx, middle, to, take)
	}
	page, err := f.list(ctx, from, to, first)
	if err != nil {
		return err
	}
	return take(page)
}

// list gathers the pages of a span, of which it is given the first.
func (f *Flickr) list(ctx context.Context, from, to time.Time, results flickrResults) (page Page, err error) {
	page.Through = to
	listed := map[scalar]bool{}
	for number := 1; ; number++ {
		for _, photo := range results.Photo {
			listed[photo.ID] = true
			page.Items = append(page.Items, photo.item(to))
		}
		if float64(number) >= results.Pages.number() || number*flickrPageSize >= flickrMaxTotal {
			break
		}
		results, err = f.search(ctx, from, to, number+1)
		if err != nil {
			return page, err
		}
	}
	if total := results.Total.number(); float64(len(listed)) < total {
		page.Gap = &Gap{Start: from, End: to, Reason: fmt.Sprintf("Flickr listed %d of %.0f photos", len(listed), total)}
	}
	return page, nil
}

func (f *Flickr) search(ctx context.Context, from, to time.Time, page int) (results flickrResults, err error) {
	address := f.endpoint
	address.RawQuery = url.Values{
		"method": {"flickr.photos.search"}, "api_key": {f.key}, "format": {"json"}, "nojsoncallback": {"1"},
		"bbox": {f.box}, "extras": {"geo,date_taken,date_upload,tags"}, "sort": {"date-posted-asc"},
		"accuracy":        {"1"}, // or only the photos that are placed at street level come
		"min_upload_date": {strconv.FormatInt(from.Unix(), 10)},
		"max_upload_date": {strconv.FormatInt(to.Unix()-1, 10)}, // it is inclusive
		"per_page":        {strconv.Itoa(flickrPageSize)}, "page": {strconv.Itoa(page)},
	}.Encode()
	err = f.caller.call(ctx, request{url: address.String(), decode: func(body []byte) (err error) {
		results, err = decodeFlickr(body)
		return err
	}})
	return results, err
}

func decodeFlickr(body []byte) (flickrResults, error) {
	var answer struct {
		Photos              *flickrResults
		Stat, Code, Message scalar
	}
	switch err := json.Unmarshal(body, &answer); {
	case err == nil && answer.Stat == "ok" && answer.Photos != nil:
		return *answer.Photos, nil
	case answer.Stat != "fail":
		return flickrResults{}, errors.New("the answer is not that of a Flickr search")
	case slices.Contains(flickrPassingErrors, answer.Code):
		return flickrResults{}, unavailable("Flickr's error %s: %s", answer.Code, answer.Message)
	}
	return flickrResults{}, fmt.Errorf("the search failed with Flickr's error %s: %s", answer.Code, answer.Message)
}

// item converts a photo that was uploaded before the given time.
func (p flickrPhoto) item(before time.Time) Item {
	item := Item{At: before, Post: Post{
		ID: "flickr:" + string(p.ID), Time: string(p.DateTaken), User: string(p.Owner), Source: "flickr",
		Text: string(p.Title), Tags: strings.Fields(string(p.Tags)), Coarse: flickr.IsCoarse(int(p.Accuracy.number())),
	}}
	if uploaded := p.DateUpload.number(); uploaded > 0 {
		item.At = time.Unix(int64(uploaded), 0)
	}
	item.locate(p.Latitude, p.Longitude)
	if _, err := time.Parse(time.DateTime, item.Time); err != nil || p.DateTakenUnknown == "1" || p.DateTakenGranularity.number() != 0 {
		item.Fault = faultNoTime
	}
	if p.ID == "" {
		item.Fault = faultNoID
	}
	return item
}
