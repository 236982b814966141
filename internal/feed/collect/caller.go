package collect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/internal/base/retry"
)

const (
	attempts       = 6
	requestTimeout = 2 * time.Minute
	maxAnswerBytes = 64 << 20
)

// errUnavailable marks a failure that may pass.
var errUnavailable = errors.New("the feed is unavailable")

func unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errUnavailable, fmt.Sprintf(format, args...))
}

// caller makes a feed's requests: paced, retried, and with the key kept out of errors.
type caller struct {
	client    *http.Client
	keys      []string
	interval  time.Duration // the least time between requests
	notBefore time.Time

	now   func() time.Time
	sleep func(context.Context, time.Duration) error
}

func newCaller(interval time.Duration, keys ...string) *caller {
	return &caller{
		keys: keys, interval: interval, now: time.Now, sleep: retry.Sleep,
		client: &http.Client{Timeout: requestTimeout, CheckRedirect: stayOnHost},
	}
}

// newRoamingCaller is for a feed that may send it on to other hosts.
func newRoamingCaller(address *url.URL) *caller {
	c := newCaller(0, keysIn(address)...)
	c.client.CheckRedirect, c.client.Transport = followDownloads, newGuard(address, net.DefaultResolver)
	return c
}

// request is a GET or, if it has a body, a POST.
type request struct {
	url    string
	header http.Header
	body   []byte
	// anyFormat says that the answer need not be JSON.
	anyFormat bool
	// decode reads an answer with status 200. It may return errUnavailable.
	decode func(body []byte) error
}

func (c *caller) call(ctx context.Context, r request) error {
	err := retry.Policy{
		First: time.Second, Longest: time.Minute,
		Again: func(err error, attempt int) bool { return errors.Is(err, errUnavailable) && attempt < attempts },
		Wait: func(_ context.Context, pause time.Duration, _ error) error {
			c.holdOff(pause)
			return nil
		},
	}.Do(ctx, func() error {
		if err := c.sleep(ctx, c.notBefore.Sub(c.now())); err != nil {
			return err
		}
		c.holdOff(c.interval)
		return c.try(ctx, r)
	})
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return redacted{err, c.keys}
}

func (c *caller) holdOff(d time.Duration) { c.notBefore = later(c.notBefore, c.now().Add(d)) }

func (c *caller) try(ctx context.Context, r request) error {
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return withoutURL(err)
	}
	if r.header != nil {
		req.Header = r.header.Clone()
	}
	req.Header.Set("User-Agent", "throng")
	answer, err := c.client.Do(req)
	if errors.Is(err, errPrivate) {
		return errPrivate
	} else if err != nil {
		return unavailable("%v", withoutURL(err))
	}
	defer answer.Body.Close()
	c.holdOff(retry.Asked(answer.Header, c.now()))
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes+1))
	switch {
	case err != nil:
		return unavailable("%v", err)
	case len(body) > maxAnswerBytes:
		return fmt.Errorf("the feed's answer is over %d MB", maxAnswerBytes>>20)
	case answer.StatusCode != http.StatusOK:
		return refusal(answer, body)
	case !r.anyFormat && !json.Valid(body): // such as a proxy's maintenance page
		return unavailable("its answer is not JSON")
	}
	return r.decode(body)
}

func refusal(answer *http.Response, body []byte) error {
	var detail struct{ Message, Reason string }
	reason := answer.Status
	if json.Unmarshal(body, &detail) == nil && detail.Message+detail.Reason != "" {
		reason += ": " + cmp.Or(detail.Message, detail.Reason)
	}
	if code := answer.StatusCode; code == http.StatusAccepted || code == http.StatusTooManyRequests || code >= 500 {
		return unavailable("%s", reason)
	}
	if to, err := answer.Location(); err == nil {
		return fmt.Errorf("the feed has moved to %s://%s; if you trust that address, use it", to.Scheme, to.Host)
	}
	return fmt.Errorf("the feed answered %s", reason)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// redacted is an error whose text may hold the key, since a service can echo it.
type redacted struct {
	error
	keys []string
}

func (r redacted) Is(target error) bool { return errors.Is(r.error, target) }

func (r redacted) Error() string {
	text := r.error.Error()
	for _, key := range r.keys {
		if key != "" {
			text = strings.NewReplacer(key, "[key]", url.QueryEscape(key), "[key]").Replace(text)
		}
	}
	return text
}

// scalar is a JSON string, number or boolean as text, since feeds write numbers either way.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	if string(data) != "null" {
		*s = scalar(data)
	}
	return nil
}

// number returns 0 for what is not a number.
func (s scalar) number() float64 {
	value, _ := strconv.ParseFloat(strings.TrimSpace(string(s)), 64)
	return value
}

// locate gives the item its place, or a fault if it has none.
func (i *Item) locate(lat, lon scalar) {
	var latErr, lonErr error
	i.Lat, latErr = strconv.ParseFloat(strings.TrimSpace(string(lat)), 64)
	i.Lon, lonErr = strconv.ParseFloat(strings.TrimSpace(string(lon)), 64)
	if latErr != nil || lonErr != nil {
		i.Fault = faultNoPlace
	}
}
