package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/throng/throng"
)

// NameRule says in words what ValidName checks.
const NameRule = "1 to 63 of a-z, 0-9, '-' and '_', and begin with a letter or a digit"

// ValidName reports whether a region or a webhook may have the name. Such a name
// means nothing in a NATS subject or in a path, on any file system.
func ValidName(name string) bool {
	const first = "abcdefghijklmnopqrstuvwxyz0123456789"
	return name != "" && len(name) <= 63 && strings.IndexByte(first, name[0]) >= 0 && strings.Trim(name, first+"-_") == ""
}

// Clock says what moves a region's watermark.
type Clock string

// The clocks of a region.
const (
	WallClock   Clock = "wall"
	ManualClock Clock = "manual"
)

const (
	day = 24 * time.Hour
	// MaxLateness is how far behind the present a region may be meant to stay.
	MaxLateness = 7 * day
	// The log must outlast the baseline, which is learned from it again if a snapshot is lost.
	minRetentionDays, maxRetentionDays = 70, 36500
	// MinRetention is the least time for which any region keeps its posts.
	MinRetention = minRetentionDays * day
)

// Settings are what an operator chooses for a region.
type Settings struct {
	TZ            string `json:"tz" example:"America/New_York" doc:"Needed to make a region, and fixed from then on"`
	Clock         Clock  `json:"clock" enum:"wall,manual"`
	Lateness      string `json:"lateness" example:"5m" doc:"How far behind the present the watermark is meant to stay"`
	RetentionDays int    `json:"retention_days" doc:"How long posts are kept, from when they were stored"`
	throng.DetectOptions
}

// DefaultSettings returns the settings of a new region, which lack only the zone.
func DefaultSettings() Settings {
	return Settings{Clock: WallClock, Lateness: "5m", RetentionDays: 180, DetectOptions: throng.DefaultDetectOptions()}
}

// With returns the settings with those in a JSON object replaced, if the result is valid.
func (s Settings) With(changes []byte) (Settings, error) {
	// Decoding straight into s would blend each list with the one that it replaces.
	var fields map[string]json.RawMessage
	current, err := json.Marshal(s)
	err = errors.Join(err, json.Unmarshal(current, &fields), json.Unmarshal(changes, &fields))
	if err != nil {
		return s, fmt.Errorf(`the settings must be a JSON object such as {"tz": "Europe/Paris"}: %w`, err)
	}
	merged, err := json.Marshal(fields)
	if err != nil {
		return s, err
	}
	var changed Settings
	decoder := json.NewDecoder(bytes.NewReader(merged))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&changed); err != nil {
		return s, err
	}
	return changed, changed.validate()
}

func (s Settings) validate() error {
	if _, err := s.Zone(); err != nil || s.TZ == "" || s.TZ == "Local" {
		return fmt.Errorf("tz must be a time zone such as America/New_York, not %q", s.TZ)
	}
	if s.Clock != WallClock && s.Clock != ManualClock {
		return fmt.Errorf(`clock must be "wall" or "manual", not %q`, s.Clock)
	}
	if lateness, err := time.ParseDuration(s.Lateness); err != nil || lateness < 0 || lateness > MaxLateness {
		return fmt.Errorf("lateness must be a duration from 0s to 168h, such as 5m, not %q", s.Lateness)
	}
	if s.RetentionDays < minRetentionDays || s.RetentionDays > maxRetentionDays {
		return fmt.Errorf("retention_days must be from %d, which outlasts the baseline, to %d", minRetentionDays, maxRetentionDays)
	}
	return s.Validate()
}

// Zone returns the zone that TZ names.
func (s Settings) Zone() (*time.Location, error) { return time.LoadLocation(s.TZ) }

// Delay returns the lateness of valid settings.
func (s Settings) Delay() time.Duration {
	lateness, _ := time.ParseDuration(s.Lateness)
	return lateness
}

// Retention returns how long posts are kept.
func (s Settings) Retention() time.Duration { return time.Duration(s.RetentionDays) * day }
