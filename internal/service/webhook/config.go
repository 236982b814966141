// Package webhook sends alerts to the addresses that an operator has configured.
package webhook

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
)

const (
	formatPlain = "plain"
	formatSlack = "slack"
	kindGap     = "gap"
	// stageOver stands for the change with which an event stops going on, or a gap ends.
	stageOver event.Stage = "over"

	secretPrefix   = "whsec_"
	minSecretBytes = 24
)

// Hook is one receiver of alerts, and which it wants. An empty filter passes everything.
type Hook struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Format string `json:"format"`
	Secret string `json:"secret"`

	Regions           []string        `json:"regions"`
	Area              string          `json:"area"`
	Kinds             []string        `json:"kinds"`
	Stages            []event.Stage   `json:"stages"`
	Novelty           []event.Novelty `json:"novelty"`
	MinRecurrenceDays float64         `json:"min_recurrence_days"`

	key  []byte
	area geo.Area
	turn *sync.Mutex // shared by the hooks of one address
}

// Load reads a file that holds a JSON list of hooks.
func Load(path string) ([]*Hook, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var listed []Hook
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&listed); err != nil {
		return nil, fmt.Errorf("%s is not a JSON list of webhooks: %w", path, err)
	}
	var hooks []*Hook
	turns := map[string]*sync.Mutex{}
	for _, hook := range listed {
		if slices.ContainsFunc(hooks, func(other *Hook) bool { return other.Name == hook.Name }) {
			return nil, fmt.Errorf("%s: two webhooks are named %q", path, hook.Name)
		}
		if err := errors.Join(hook.checkReceiver(), hook.checkFilter()); err != nil {
			return nil, fmt.Errorf("%s: webhook %q: %w", path, hook.Name, err)
		}
		turns[hook.URL] = cmp.Or(turns[hook.URL], new(sync.Mutex))
		hook.turn = turns[hook.URL]
		hooks = append(hooks, &hook)
	}
	return hooks, nil
}

// checkReceiver never quotes the address or the secret: Slack's addresses are secrets too.
func (h *Hook) checkReceiver() (err error) {
	if !api.ValidName(h.Name) {
		return errors.New("the name must be " + api.NameRule)
	}
	if address, err := url.Parse(h.URL); err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return errors.New("the url must begin with http:// or https://")
	}
	if !slices.Contains([]string{"", formatPlain, formatSlack}, h.Format) {
		return fmt.Errorf("the format must be plain or slack, not %q", h.Format)
	}
	if h.Secret == "" && h.Format == formatSlack {
		return nil
	}
	h.key, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(h.Secret, secretPrefix))
	if err != nil || len(h.key) < minSecretBytes {
		return fmt.Errorf("the secret must be %d bytes or more in base64; make one with: openssl rand -base64 32", minSecretBytes)
	}
	return nil
}

func (h *Hook) checkFilter() (err error) {
	for _, region := range h.Regions {
		if !api.ValidName(region) {
			return fmt.Errorf("%q cannot be a region, whose name must be %s", region, api.NameRule)
		}
	}
	for _, kind := range h.Kinds {
		if !slices.Contains([]event.Kind{event.Surge, event.Lull, event.Topic, kindGap}, event.Kind(kind)) {
			return fmt.Errorf("a kind must be surge, lull, topic or gap, not %q", kind)
		}
	}
	for _, stage := range h.Stages {
		if !slices.Contains([]event.Stage{event.Opened, event.Updated, stageOver, event.Closed}, stage) {
			return fmt.Errorf("a stage must be opened, updated, over or closed, not %q", stage)
		}
	}
	if err := event.CheckNovelties(h.Novelty); err != nil {
		return err
	}
	if h.MinRecurrenceDays > event.MaxRecurrenceDays {
		return fmt.Errorf("no event has a recurrence above %d days", event.MaxRecurrenceDays)
	}
	if h.Area != "" {
		h.area, err = geo.LoadArea(h.Area)
	}
	return err
}
