package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/post"
)

// exportedPost is a line of an export, in a form that the readers take with no flag.
type exportedPost struct {
	Time         string   `json:"time"`
	Lat          float64  `json:"lat"`
	Lon          float64  `json:"lon"`
	ID           string   `json:"id,omitempty" doc:"A keyed hash"`
	User         string   `json:"user,omitempty" doc:"A keyed hash"`
	Source       string   `json:"source,omitempty"`
	Venue        string   `json:"venue,omitempty"`
	Count        *uint32  `json:"count,omitempty"`
	Coarse       bool     `json:"coarse,omitempty"`
	Undercounted bool     `json:"undercounted,omitempty" doc:"Its poll came too late to see every post"`
	Tags         []string `json:"tags,omitempty"`
	Text         string   `json:"text,omitempty"`
}

func (s *Server) export(w http.ResponseWriter, r *http.Request) error {
	if !s.streams.enter() {
		return tooManyStreams()
	}
	defer s.streams.leave()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	// Once the posts have begun, there is no way to say what is wrong.
	partial := r.URL.Query().Get("partial") == "true"
	if !partial {
		if err := s.live.Logs.Check(ctx, r.PathValue("name")); errors.Is(err, live.ErrLost) {
			return fmt.Errorf("%w; a partial export gives the rest", err)
		} else if err != nil {
			return err
		}
	}
	giveUp := time.AfterFunc(storeTime, cancel)
	defer giveUp.Stop()

	w.Header().Set("Content-Type", api.JSONLines)
	w.Header().Set("Cache-Control", "no-store")
	var lines bytes.Buffer
	encoder, begun := json.NewEncoder(&lines), false
	encoder.SetEscapeHTML(false)
	err := s.live.Logs.Export(ctx, r.PathValue("name"), func(posts *post.Posts, zone *time.Location) error {
		giveUp.Stop()
		defer giveUp.Reset(storeTime)
		lines.Reset()
		for i := range posts.Len() {
			if err := encoder.Encode(exported(posts, i, zone)); err != nil {
				return err
			}
		}
		begun = true
		return flush(w, lines.Bytes())
	})
	if partial && errors.Is(err, live.ErrLost) {
		return nil
	}
	if err != nil && begun {
		s.log.Warn("an export was cut short", "error", err)
		panic(http.ErrAbortHandler) // breaks the connection, so that the part cannot pass for the whole
	}
	return err
}

func exported(posts *post.Posts, i int, zone *time.Location) exportedPost {
	layout := time.RFC3339
	if posts.Is(i, post.DateOnly) {
		layout = time.DateOnly
	}
	line := exportedPost{
		Time: time.Unix(posts.Time[i], 0).In(zone).Format(layout), Lat: posts.Lat[i].Degrees(), Lon: posts.Lon[i].Degrees(),
		ID: hashText(posts.ID, i), User: hashText(posts.Author, i), Coarse: posts.Is(i, post.Coarse), Undercounted: posts.Is(i, post.Undercounted), Text: string(posts.Text.At(i)),
	}
	if len(posts.Weight) > 0 {
		line.Count = &posts.Weight[i]
	}
	line.Venue = posts.VenueOf(i)
	if len(posts.Source) > 0 {
		line.Source = posts.SourceNames[posts.Source[i]]
	}
	for _, tag := range posts.Tags.At(i) {
		line.Tags = append(line.Tags, posts.TagNames[tag])
	}
	return line
}

// hashText begins with a letter, so that no hash looks like a number that a spreadsheet ruined.
func hashText(column []uint64, i int) string {
	if len(column) == 0 || column[i] == 0 {
		return ""
	}
	return fmt.Sprintf("h%016x", column[i])
}
