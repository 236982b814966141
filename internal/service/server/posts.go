package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read"
	"github.com/throng/throng/read/advice"
)

func (s *Server) addPostsTo(w http.ResponseWriter, r *http.Request) error {
	if !s.uploads.enter() {
		return refusal(http.StatusTooManyRequests, "the server has as many posts in hand as it can take")
	}
	defer s.uploads.leave()
	body, err := readBody(w, r, s.options.MaxBodyBytes)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	inlet, err := s.live.Logs.Inlet(ctx, r.PathValue("name"))
	if err != nil {
		return err
	}
	posts, skipped, err := parse(r, body, inlet.Zone)
	if err != nil {
		return refusal(http.StatusBadRequest, err.Error())
	}
	key := r.Header.Get("Idempotency-Key")
	if key != "" { // with the body, so that a key used again for other posts loses none
		key = fmt.Sprint(xxh3.Hash(body), " ", key)
	}
	receipt, err := inlet.Append(ctx, key, posts)
	if err != nil {
		return err
	}
	receipt.Add(api.Receipt{Skipped: skipped})
	s.metrics.count(receipt)
	writeJSON(w, receipt)
	return nil
}

func writeJSON(w http.ResponseWriter, answer any) {
	w.Header().Set("Content-Type", mediaJSON)
	_ = json.NewEncoder(w).Encode(answer) // a client that has gone will ask again
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	var body bytes.Buffer
	var err error
	switch in := http.MaxBytesReader(w, r.Body, limit); r.Header.Get("Content-Encoding") {
	case "", "identity":
		body.Grow(int(min(max(r.ContentLength, 0), limit)) + bytes.MinRead)
		_, err = body.ReadFrom(in)
	case "gzip":
		var inflated io.ReadCloser
		inflated, err = gzip.NewReader(in)
		if err == nil {
			_, err = body.ReadFrom(http.MaxBytesReader(w, inflated, limit))
		}
	default:
		return nil, refusal(http.StatusUnsupportedMediaType, "the only Content-Encoding taken is gzip")
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, refusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("a body may hold %d bytes, also once decompressed; send smaller batches, or use throng push", limit))
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal(http.StatusRequestTimeout, fmt.Sprintf("the body took more than %v to arrive", bodyTime))
	case err != nil:
		return nil, refusal(http.StatusBadRequest, "reading the body: "+err.Error())
	}
	return body.Bytes(), nil
}

func parse(r *http.Request, body []byte, zone *time.Location) (*post.Posts, map[string]int, error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == api.Packed {
		posts, err := pack.Decode(body)
		return posts, nil, err
	}
	result, err := read.Batch(r.Context(), bytes.NewReader(body), read.Options{Load: read.LoadAll, TimeFormat: r.URL.Query().Get("time_format")})
	if err != nil {
		return nil, nil, errors.New(advice.Phrase(err, asParameter))
	}
	result.Posts.Localize(zone)
	return result.Posts, result.Skipped, nil
}

// asParameter spells the one option of reading that a request can set.
func asParameter(s advice.Setting) string {
	if s.Option != advice.TimeFormat {
		return ""
	}
	return "time_format=" + s.Value
}
