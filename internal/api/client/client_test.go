package client

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// scripted answers with the statuses in turn, and sends each request's key on the channel.
func scripted(t *testing.T, options Options, statuses ...int) (*Client, chan string) {
	keys := make(chan string, len(statuses)+1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := statuses[len(keys)]
		keys <- r.Header.Get("Idempotency-Key")
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "1")
		}
		w.Header().Set("Location", "/")
		w.WriteHeader(status)
		fmt.Fprint(w, `{"accepted": 2, "detail": "because"}`)
	}))
	t.Cleanup(server.Close)
	options.Server = server.URL + "/"
	c, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c, keys
}

func TestRetriesKeepTheirKey(t *testing.T) {
	var pause time.Duration
	c, keys := scripted(t, Options{OnRetry: func(_ error, d time.Duration) { pause = d }}, 503, 429, 200)
	if receipt, err := c.Send(t.Context(), "town", Batch{}); err != nil || receipt.Accepted != 2 {
		t.Fatalf("got %v, %v", receipt, err)
	}
	if first := <-keys; first == "" || first != <-keys || first != <-keys {
		t.Error("the three requests did not share a key")
	}
	if pause != time.Second {
		t.Errorf("paused for %v when asked to wait a second", pause)
	}
}

func TestRefusalsAreFinal(t *testing.T) {
	for _, status := range []int{302, 400, 401, 404} {
		c, keys := scripted(t, Options{}, status, 200)
		_, err := c.Send(t.Context(), "town", Batch{})
		if err == nil || !strings.Contains(err.Error(), "because") || len(keys) != 1 || errors.Is(err, ErrNotFound) != (status == 404) {
			t.Errorf("status %d: got %v after %d requests", status, err, len(keys))
		}
	}
}

func TestStoredPostsThatWereCutShortAreFetchedAgain(t *testing.T) {
	const line = `{"pack": "AQ=="}` + "\n"
	answers := make(chan string, 2)
	answers <- line
	answers <- line + line + `{"last": true}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, <-answers) }))
	defer server.Close()
	c, _ := New(Options{Server: server.URL})
	if packs, _, err := c.Packs(t.Context(), "town", time.Unix(0, 0), time.Now()); err != nil || len(packs) != 2 {
		t.Errorf("got %v, %v; want two packs", packs, err)
	}
}
