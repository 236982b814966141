package live

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/api"
)

// definition is a region as its operator last set it. A copy goes into the log,
// so that a replay changes the settings between the same two records.
type definition struct {
	Name     string       `json:"name"`
	Settings api.Settings `json:"settings"`
	// Born tells the region from an earlier one of the same name.
	Born      int64     `json:"born"`
	Revision  int       `json:"revision"`
	WallSince time.Time `json:"wall_since,omitzero"`
}

func (s *Service) loadDefinition(ctx context.Context, name string) (definition, uint64, error) {
	if !api.ValidName(name) {
		return definition{}, 0, refuse(ErrInvalid, "a region's name must be %s", api.NameRule)
	}
	return load[definition](ctx, s.store, stateStream, regionPrefix+name)
}

func (s *Service) definition(ctx context.Context, name string) (definition, error) {
	region, sequence, err := s.loadDefinition(ctx, name)
	if err == nil && sequence == 0 {
		err = refuse(ErrNotFound, "there is no region %q", name)
	}
	return region, err
}

func (s *Service) regionNames(ctx context.Context) ([]string, error) {
	state, err := s.store.state(ctx, stateStream, regionPrefix+"*")
	var names []string
	for subject := range state.Subjects {
		names = append(names, strings.TrimPrefix(subject, regionPrefix))
	}
	slices.Sort(names)
	return names, err
}

// PutRegion makes a region, or changes one. The settings that the JSON object leaves out keep their values.
func (s *Service) PutRegion(ctx context.Context, name string, settings []byte) error {
	if err := s.writable(); err != nil {
		return err
	}
	region, err := s.define(ctx, name, settings)
	for errors.Is(err, errOvertaken) {
		region, err = s.define(ctx, name, settings)
	}
	if err != nil {
		return err
	}
	return s.appendJSON(ctx, name, kindSettings, region)
}

func (s *Service) define(ctx context.Context, name string, settings []byte) (definition, error) {
	old, sequence, err := s.loadDefinition(ctx, name)
	if err != nil {
		return old, err
	}
	if sequence == 0 {
		s.creating.Lock()
		defer s.creating.Unlock()
		if names, err := s.regionNames(ctx); err != nil {
			return old, err
		} else if len(names) >= s.options.MaxRegions {
			return old, refuse(ErrConflict, "the server is at its limit of %d regions", s.options.MaxRegions)
		}
		old = definition{Name: name, Settings: api.DefaultSettings(), Born: time.Now().UnixNano()}
	}
	region, err := old.changed(settings)
	if err != nil {
		return old, err
	}
	message, err := jsonMessage(regionPrefix+name, region)
	if err != nil {
		return old, err
	}
	if err := s.store.createLog(ctx, name, region.Settings.Retention()); err != nil {
		return old, err
	}
	_, err = s.store.putAfter(ctx, message, message.Subject, sequence)
	return region, err
}

func (d definition) changed(changes []byte) (definition, error) {
	settings, err := d.Settings.With(changes)
	if err != nil {
		return d, refuse(ErrInvalid, "%v", err)
	}
	if d.Revision > 0 && settings.TZ != d.Settings.TZ {
		return d, refuse(ErrConflict, "the region %q is in %s, and its zone cannot change; delete it, or use another name", d.Name, d.Settings.TZ)
	}
	if settings.Clock != api.WallClock {
		d.WallSince = time.Time{}
	} else if d.WallSince.IsZero() {
		d.WallSince = time.Now()
	}
	d.Settings = settings
	d.Revision++
	return d, nil
}

// DeleteRegion removes a region with its posts and events.
func (s *Service) DeleteRegion(ctx context.Context, name string) error {
	if _, err := s.definition(ctx, name); err != nil {
		return err
	}
	err := retry(ctx, func(ctx context.Context) error { return s.store.js.DeleteStream(ctx, logStream(name)) })
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	// The progress goes first, which stops the owner; the definition last, so that a retry finds it.
	for _, part := range []struct{ stream, subject string }{
		{stateStream, progressPrefix + name},
		{stateStream, overviewPrefix + name},
		{newsStream, newsOf(name)},
		{snapshotStream, snapshotPrefix + name},
		{stateStream, regionPrefix + name},
	} {
		if err := s.store.purge(ctx, part.stream, part.subject, 0); err != nil {
			return err
		}
	}
	return nil
}
