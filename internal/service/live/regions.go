package live

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
)

// definition is a region as its operator last set it. A copy goes into the log,
// so that a replay changes the settings between the same two records.
type definition struct {
	Name     string       `json:"name"`
	Settings api.Settings `json:"settings"`
	// Born tells the region from an earlier one of the same name.
	Born      int64      `json:"born"`
	Revision  int        `json:"revision"`
	WallSince time.Time  `json:"wall_since,omitzero"`
	Mutes     []api.Mute `json:"mutes,omitempty"`
}

// decodedDefinition spares each request the decoding of a region's places.
type decodedDefinition struct {
	definition
	sequence uint64
}

// Regions keeps the regions' definitions: their settings and their mutes.
type Regions struct {
	store    *store
	most     int
	creating sync.Mutex
	decoded  sync.Map // of decodedDefinition, by name
}

func (r *Regions) loadDefinition(ctx context.Context, name string) (definition, uint64, error) {
	if !api.ValidName(name) {
		return definition{}, 0, refuse(ErrInvalid, "a region's name must be %s", api.NameRule)
	}
	found, err := r.store.last(ctx, stateStream, regionPrefix+name)
	if found == nil || err != nil {
		return definition{}, 0, err
	}
	held, _ := r.decoded.Load(name)
	known, _ := held.(decodedDefinition)
	if known.sequence != found.Sequence {
		known = decodedDefinition{sequence: found.Sequence}
		if err := json.Unmarshal(found.Data, &known.definition); err != nil {
			return definition{}, 0, err
		}
		r.decoded.Store(name, known)
	}
	return known.definition, known.sequence, nil
}

func (r *Regions) definition(ctx context.Context, name string) (definition, error) {
	region, sequence, err := r.loadDefinition(ctx, name)
	if err == nil && sequence == 0 {
		err = noRegion(name)
	}
	return region, err
}

// Settings returns a region's.
func (r *Regions) Settings(ctx context.Context, name string) (api.Settings, error) {
	region, err := r.definition(ctx, name)
	return region.Settings, err
}

func noRegion(name string) error { return refuse(ErrNotFound, "there is no region %q", name) }

func (r *Regions) names(ctx context.Context) ([]string, error) {
	state, err := r.store.state(ctx, stateStream, regionPrefix+"*")
	var names []string
	for subject := range state.Subjects {
		names = append(names, strings.TrimPrefix(subject, regionPrefix))
	}
	slices.Sort(names)
	return names, err
}

// Put makes a region, or changes one. The settings that the JSON object leaves out keep their values.
func (r *Regions) Put(ctx context.Context, name string, settings []byte) error {
	return r.redefine(ctx, name, true, func(region *definition) error { return region.set(settings) })
}

// redefine changes a region's definition, and puts the new one in its log.
func (r *Regions) redefine(ctx context.Context, name string, create bool, change func(*definition) error) error {
	if err := r.store.writable(); err != nil {
		return err
	}
	for {
		region, err := r.define(ctx, name, create, change)
		if err == nil {
			return r.store.appendJSON(ctx, name, kindSettings, region)
		}
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

func (r *Regions) define(ctx context.Context, name string, create bool, change func(*definition) error) (definition, error) {
	region, sequence, err := r.loadDefinition(ctx, name)
	if err != nil {
		return region, err
	}
	if sequence == 0 {
		if !create {
			return region, noRegion(name)
		}
		r.creating.Lock()
		defer r.creating.Unlock()
		if names, err := r.names(ctx); err != nil {
			return region, err
		} else if len(names) >= r.most {
			return region, refuse(ErrConflict, "the server is at its limit of %d regions", r.most)
		}
		region = definition{Name: name, Settings: api.DefaultSettings(), Born: time.Now().UnixNano()}
	}
	if err := change(&region); err != nil {
		return region, err
	}
	region.Revision++
	message, err := jsonMessage(regionPrefix+name, region)
	if err != nil {
		return region, err
	}
	if len(message.Data) > pack.MaxBytes {
		return region, refuse(ErrInvalid, "a region's settings may take %d bytes in all", pack.MaxBytes)
	}
	if err := r.store.createLog(ctx, name, region.Settings.Retention()); err != nil {
		return region, err
	}
	if sequence == 0 { // a region that has no room for them is refused now, and not by its owner
		if err := r.store.createSnapshots(ctx, name); err != nil {
			return region, err
		}
	}
	_, err = r.store.putAfter(ctx, message, message.Subject, sequence)
	return region, err
}

func (d *definition) set(changes []byte) error {
	settings, err := d.Settings.With(changes)
	if err != nil {
		return refuse(ErrInvalid, "%v", err)
	}
	if d.Revision > 0 && settings.TZ != d.Settings.TZ {
		return refuse(ErrConflict, "the region %q is in %s, and its zone cannot change; delete it, or use another name", d.Name, d.Settings.TZ)
	}
	if settings.Clock != api.WallClock {
		d.WallSince = time.Time{}
	} else if d.WallSince.IsZero() {
		d.WallSince = time.Now()
	}
	d.Settings = settings
	return nil
}

// Delete removes a region, and takes its posts, events and reviews off the disk.
func (r *Regions) Delete(ctx context.Context, name string) error {
	if _, err := r.definition(ctx, name); err != nil {
		return err
	}
	// Without its log and its progress the region can have no owner. The definition goes last, so that a retry finds it.
	for _, step := range []func() error{
		func() error { return r.store.delete(ctx, logStream(name)) },
		func() error { return r.store.erase(ctx, stateStream, progressPrefix+name) },
		func() error { return r.store.delete(ctx, snapshotStream(name)) },
		func() error { return r.store.erase(ctx, newsStream, newsOf(name)) },
		func() error { return r.store.erase(ctx, deskStream, deskPrefix+name) },
		func() error { return r.store.erase(ctx, stateStream, holesPrefix+name) },
		func() error { return r.store.erase(ctx, stateStream, weatherPrefix+name) },
		func() error { return r.store.delete(ctx, cursorStream(name)) },
		func() error { return r.store.erase(ctx, stateStream, collectorPrefix+name+".*") },
		func() error { return r.store.erase(ctx, stateStream, regionPrefix+name) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	r.decoded.Delete(name)
	return nil
}
