package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/service/live"
)

// keepAlive spaces the comments that keep proxies from closing a quiet stream.
const keepAlive, comment = 15 * time.Second, ":\n\n"

func tooManyStreams() error {
	return refusal(http.StatusTooManyRequests, "too many event streams and exports are open")
}

// follow sends news as server-sent events. Each client reads the store at its
// own pace, so a slow one holds up no one and nothing is queued for it.
func (s *Server) follow(w http.ResponseWriter, r *http.Request) error {
	selection, err := selectionOf(r)
	if err != nil {
		return err
	}
	novelties, err := noveltiesOf(r.URL.Query()["novelty"])
	if err != nil {
		return err
	}
	return s.stream(w, r, func(ctx context.Context, cancel context.CancelFunc) (first []byte, next func() []byte, err error) {
		giveUp := time.AfterFunc(storeTime, cancel)
		defer giveUp.Stop()
		follower, err := s.live.News.Follow(ctx, selection)
		if err != nil {
			return nil, nil, err
		}
		// An id with no data lets a client resume even if it has had no alert yet.
		return fmt.Appendf(nil, "id: %d\n\n", follower.Position), func() []byte { return s.nextFrame(ctx, follower, novelties) }, nil
	})
}

// followChanges tells a page when to ask again.
func (s *Server) followChanges(w http.ResponseWriter, r *http.Request) error {
	return s.stream(w, r, func(ctx context.Context, _ context.CancelFunc) (first []byte, next func() []byte, err error) {
		changes := s.live.News.Changes(ctx)
		return []byte(comment), func() []byte {
			select {
			case <-changes:
				return []byte("data: {}\n\n")
			case <-time.After(keepAlive):
				return []byte(comment)
			case <-ctx.Done():
				return nil
			}
		}, nil
	})
}

// frames opens a source of server-sent events, which ends with a nil one.
type frames func(context.Context, context.CancelFunc) (first []byte, next func() []byte, err error)

func (s *Server) stream(w http.ResponseWriter, r *http.Request, open frames) error {
	if !s.streams.enter() {
		return tooManyStreams()
	}
	defer s.streams.leave()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	frame, next, err := open(ctx, cancel)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	for frame != nil && flush(w, frame) == nil {
		frame = next()
	}
	return nil
}

func selectionOf(r *http.Request) (selection live.Selection, err error) {
	query := r.URL.Query()
	selection.Region = cmp.Or(r.PathValue("name"), query.Get("region"))
	selection.Muted, err = strconv.ParseBool(cmp.Or(query.Get("all"), "false"))
	if err != nil {
		return selection, refusal(http.StatusBadRequest, "all must be true or false")
	}
	if id := r.Header.Get("Last-Event-ID"); id != "" {
		after, err := strconv.ParseUint(id, 10, 64)
		if err != nil {
			return selection, refusal(http.StatusBadRequest, "Last-Event-ID must be an id from this stream, or 0")
		}
		selection.After = &after
	}
	return selection, nil
}

// nextFrame returns nil when the stream is to end.
func (s *Server) nextFrame(ctx context.Context, follower *live.Follower, novelties []event.Novelty) []byte {
	waiting, cancel := context.WithTimeout(ctx, keepAlive)
	defer cancel()
	alert, err := follower.Next(waiting)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		return []byte(comment)
	}
	if err != nil {
		return nil
	}
	alerts := alert.Linked(s.publicURL()).For(novelties)
	if len(alerts) == 0 { // an id alone moves the client on, and keeps the stream alive
		return fmt.Appendf(nil, "id: %d\n\n", follower.Position)
	}
	var frame []byte
	for i, alert := range alerts {
		data, err := json.Marshal(alert)
		if err != nil {
			return nil
		}
		if i == len(alerts)-1 { // a client that is cut off before this gets them all again
			frame = fmt.Appendf(frame, "id: %d\n", follower.Position)
		}
		frame = fmt.Appendf(frame, "data: %s\n\n", data)
	}
	return frame
}

// flush sends one piece of a long answer, and fails if the client does not take it in time.
func flush(w http.ResponseWriter, piece []byte) error {
	control := http.NewResponseController(w)
	if err := control.SetWriteDeadline(time.Now().Add(bodyTime)); err != nil {
		return err
	}
	if _, err := w.Write(piece); err != nil {
		return err
	}
	return control.Flush()
}
