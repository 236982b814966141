// Package client talks to a Throng server. Every request is safe to repeat, and
// is repeated while the server is busy, restarting or out of reach.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
)

const (
	defaultPatience = 5 * time.Minute
	// firstContact is the patience with a server that has never answered: its address is probably wrong.
	firstContact = 3 * time.Second
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
	answerWithin = time.Minute
)

// ErrNotFound says that the server has no such region.
var ErrNotFound = errors.New("not found")

// Options say which server to talk to, and how.
type Options struct {
	Server string // such as https://throng.example.org
	Token  string
	CAFile string // certificates to trust instead of the system's
	// Patience is how long a request is retried. The default is five minutes.
	Patience time.Duration
	// OnRetry, if set, is told of each failure that will be retried.
	OnRetry func(err error, pause time.Duration)
}

// Client is safe for concurrent use.
type Client struct {
	options  Options
	http     *http.Client
	answered atomic.Bool
}

// New checks the options. It does not contact the server.
func New(options Options) (*Client, error) {
	address, err := url.Parse(options.Server)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, fmt.Errorf("the server's address must be like http://127.0.0.1:8080, not %q", options.Server)
	}
	options.Server = strings.TrimRight(options.Server, "/")
	options.Patience = cmp.Or(options.Patience, defaultPatience)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, transport.MaxIdleConnsPerHost = answerWithin, 16
	if options.CAFile != "" {
		certificates, err := os.ReadFile(options.CAFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("%s holds no PEM certificate", options.CAFile)
		}
	}
	// A redirect would turn a POST into a GET, whose success would pass for an acknowledgement.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{options: options, http: &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// Error is the server's refusal of a request.
type Error struct {
	Status int
	Detail string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the server answered %d %s: %s", e.Status, http.StatusText(e.Status), e.Detail)
}

// Is makes a 404 match ErrNotFound.
func (e *Error) Is(target error) bool {
	return target == ErrNotFound && e.Status == http.StatusNotFound
}

type request struct {
	method, path string
	Batch
}

// call sends the request until it is settled, and decodes the answer.
func call[Answer any](ctx context.Context, c *Client, r request) (Answer, error) {
	var answer Answer
	err := c.retry(ctx, func() error {
		body, err := c.send(ctx, r)
		if err != nil {
			return err
		}
		defer body.Close()
		return json.NewDecoder(body).Decode(&answer)
	})
	return answer, err
}

func callWithJSON[Answer any](ctx context.Context, c *Client, method, path string, value any) (answer Answer, err error) {
	body, err := json.Marshal(value)
	if err != nil {
		return answer, err
	}
	return call[Answer](ctx, c, request{method, path, Batch{Key: rand.Text(), ContentType: "application/json", Body: body}})
}

func (c *Client) retry(ctx context.Context, try func() error) error {
	began := time.Now()
	return retry.Policy{
		First: firstPause, Longest: longestPause,
		Again: func(err error, _ int) bool {
			patience := c.options.Patience
			if !c.answered.Load() {
				patience = min(patience, firstContact)
			}
			return passing(err) && time.Since(began) <= patience
		},
		Wait: func(ctx context.Context, pause time.Duration, cause error) error {
			pause = min(pause, c.options.Patience)
			if c.options.OnRetry != nil {
				c.options.OnRetry(cause, pause)
			}
			return retry.Sleep(ctx, pause)
		},
	}.Do(ctx, try)
}

// passing reports whether the same request may succeed later.
func passing(err error) bool {
	if refusal := new(Error); errors.As(err, &refusal) {
		return refusal.Status >= 500 || refusal.Status == http.StatusTooManyRequests || refusal.Status == http.StatusRequestTimeout
	}
	return !errors.As(err, new(*tls.CertificateVerificationError)) && !errors.As(err, new(*json.SyntaxError))
}

func (c *Client) send(ctx context.Context, r request) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, c.options.Server+r.path, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.options.Token)
	if r.Key != "" {
		req.Header.Set("Idempotency-Key", r.Key)
		req.Header.Set("Content-Type", cmp.Or(r.ContentType, api.JSONLines))
	}
	response, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	c.answered.Store(true)
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	return nil, retry.After(retry.Asked(response.Header, time.Now()), refusalOf(response))
}

func refusalOf(response *http.Response) *Error {
	var problem struct {
		Detail string
		Errors []struct{ Message, Location string }
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&problem) // a proxy's error page has no detail
	for _, item := range problem.Errors {
		problem.Detail += fmt.Sprintf("; %s: %s", item.Location, item.Message)
	}
	return &Error{Status: response.StatusCode, Detail: cmp.Or(problem.Detail, "no reason given")}
}
