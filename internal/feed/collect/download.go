package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read"
	"github.com/throng/throng/read/advice"
)

// DownloadOptions chooses an address that gives a file of posts, and says how to read that.
type DownloadOptions struct {
	URL  string
	Read read.Options
	// InputZone is that of times with no offset. If nil, they are local to the city.
	InputZone *time.Location
	// Spell writes the options that the reader's questions point to.
	Spell advice.Speller
}

// Download is a file that is fetched whole at each poll.
type Download struct {
	DownloadOptions
	address *url.URL
	caller  *caller
	// surveyed is the file that the survey fetched, which serves for the first poll.
	surveyed []byte
}

// NewDownload checks the options. It makes no request.
func NewDownload(o DownloadOptions) (*Download, error) {
	address, err := parseAddress(o.URL)
	if err != nil {
		return nil, err
	}
	d := &Download{DownloadOptions: o, address: address, caller: newRoamingCaller(address)}
	return d, o.Read.Check()
}

// Query names what decides which rows come, and what they are called.
func (d *Download) Query() string {
	c := d.Read.Columns
	return fmt.Sprintf("url %s time=%s id=%s user=%s where=%v", discreet(d.address), c.Time, c.ID, c.User, d.Read.Where)
}

func (d *Download) survey(ctx context.Context, memory *Memory) (err error) {
	d.surveyed, err = d.fetch(ctx)
	if err != nil {
		return err
	}
	page, err := d.read(ctx, d.surveyed, time.UTC) // hours make no difference here
	if err != nil {
		return err
	}
	items := slices.DeleteFunc(page.Items, func(item Item) bool { return item.Fault != "" })
	old := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return d.caller.now().Sub(item.At) < activeSpan })
	memory.Active = areActive(len(old), len(items))
	return memory.learnZone(items)
}

func (d *Download) feed(cursor *Cursor, zone *time.Location) Feed {
	return &snapshotFeed{Source: d, cursor: cursor, look: func(ctx context.Context, _ time.Time) (page Page, err error) {
		file := d.surveyed
		d.surveyed = nil
		if file == nil {
			file, err = d.fetch(ctx)
		}
		if err != nil {
			return page, err
		}
		page, err = d.read(ctx, file, zone)
		if err != nil && ctx.Err() == nil { // the file has been readable, so it may be again
			err = unavailable("%v", err)
		}
		return page, err
	}}
}

func (d *Download) fetch(ctx context.Context) (file []byte, err error) {
	err = d.caller.call(ctx, request{url: d.URL, anyFormat: true, decode: func(body []byte) error {
		file = body
		return nil
	}})
	return file, err
}

func (d *Download) read(ctx context.Context, file []byte, zone *time.Location) (page Page, err error) {
	options, names := d.Read, namer{}
	options.Load, options.KeepWallClock = read.LoadAll, d.InputZone != nil
	if options.Columns.ID == "" { // one that is only found may be the number of the row
		options.Columns.ID = "none"
	}
	options.OnSkip = func(skip read.Skip) error {
		page.Items = append(page.Items, Item{Post: Post{ID: names.numbered(skip.Row)}, Fault: skip.Reason})
		return nil
	}
	result, err := read.From(ctx, "the feed", bytes.NewReader(file), options)
	if errors.Is(err, read.ErrNoRows) {
		return page, nil
	} else if err != nil {
		return page, redacted{errors.New(advice.Phrase(err, d.Spell)), d.caller.keys}
	}
	for _, note := range result.Notes {
		page.Notes = append(page.Notes, note.Phrase(d.Spell))
	}
	for i := range result.Posts.Len() {
		page.Items = append(page.Items, d.item(result.Posts, i, zone, names))
	}
	return page, nil
}

func (d *Download) item(posts *post.Posts, i int, zone *time.Location, names namer) Item {
	point := posts.Point(i)
	item := Item{At: time.Unix(posts.Time[i], 0).In(zone), Post: Post{
		Lat: point.Lat, Lon: point.Lon, Text: string(posts.Text.At(i)), Source: nameOf(d.address),
		Coarse: posts.Is(i, post.Coarse), Undercounted: posts.Is(i, post.Undercounted), Venue: posts.VenueOf(i),
	}}
	if readings := d.InputZone; posts.Is(i, post.WallClock) {
		if readings == nil || posts.Is(i, post.DateOnly) {
			readings = zone
		}
		unix, _ := clock.New(readings).Instants(posts.Time[i])
		item.At = time.Unix(unix, 0).In(zone)
	}
	item.Time = item.At.Format(time.RFC3339)
	if posts.Is(i, post.DateOnly) {
		item.Time = item.At.Format(time.DateOnly)
	}
	for _, tag := range posts.Tags.At(i) {
		item.Tags = append(item.Tags, posts.TagNames[tag])
	}
	if len(posts.Weight) > 0 {
		item.Count = new(posts.WeightOf(i))
	}
	author := posts.AuthorOf(i)
	if author != 0 && !posts.Is(i, post.Incident) {
		item.User = fmt.Sprintf("h%016x", author)
	}
	switch {
	case len(posts.ID) > 0 && posts.ID[i] != 0:
		item.ID = named(posts.ID[i])
	case posts.Is(i, post.Incident):
		item.ID = named(author, item.At.Format(time.DateOnly))
	default:
		item.ID = names.numbered(item.At.Unix(), posts.Lat[i], posts.Lon[i], author)
	}
	return item
}
