package server

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// addPacks adds the routes with which a sender learns which of its posts are stored.
func (r routes) addPacks() {
	r.raw(huma.Operation{
		OperationID: "get-packs", Method: http.MethodGet, Path: regionPath + "/packs", Summary: "Get the posts of a span as they are stored",
		Parameters: []*huma.Param{param("path", "name", ""), param("query", "from", "A time, as in RFC 3339"), param("query", "to", "The time before which the span ends")},
		Responses:  answers[api.PackLine](r, api.JSONLines),
	}, r.packs)
	typed(r, huma.Operation{
		OperationID: "key-hashes", Method: http.MethodPost, Path: "/v1/hashes", Summary: "Get hashes of ids or authors as they would be stored",
	}, r.keyHashes)
}

func (s *Server) packs(w http.ResponseWriter, r *http.Request) error {
	from, fromErr := time.Parse(time.RFC3339, r.URL.Query().Get("from"))
	to, toErr := time.Parse(time.RFC3339, r.URL.Query().Get("to"))
	if errors.Join(fromErr, toErr) != nil {
		return refusal(http.StatusBadRequest, "from and to must be times such as 2025-01-06T10:00:00Z")
	}
	if !s.streams.enter() {
		return tooManyStreams()
	}
	defer s.streams.leave()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	giveUp := time.AfterFunc(storeTime, cancel)
	defer giveUp.Stop()

	w.Header().Set("Content-Type", api.JSONLines)
	w.Header().Set("Cache-Control", "no-store")
	begun := false
	send := func(line api.PackLine) error {
		text, err := json.Marshal(line)
		if err != nil {
			return err
		}
		begun = true
		return flush(w, append(text, '\n'))
	}
	holes, err := s.live.Logs.Stored(ctx, r.PathValue("name"), from, to, func(posts *post.Posts) error {
		giveUp.Stop()
		defer giveUp.Reset(storeTime)
		switch {
		case posts.Len() > 0:
			return send(api.PackLine{Pack: pack.Encode(posts)})
		case !begun: // a client waits only so long for the headers
			return send(api.PackLine{})
		}
		return nil
	})
	if err == nil {
		err = send(api.PackLine{Last: true, Holes: holes})
	}
	if err != nil && begun {
		s.log.Warn("a span's posts were cut short", "error", err)
		return nil
	}
	return err
}

func (s *Server) keyHashes(_ context.Context, in *struct{ Body api.Hashes }) (*reply[api.Hashes], error) {
	hashes := make([]uint64, len(in.Body.Hashes)/8)
	if read, _ := binary.Decode(in.Body.Hashes, binary.LittleEndian, hashes); read != len(in.Body.Hashes) {
		return nil, refusal(http.StatusBadRequest, "each hash must have eight bytes")
	}
	keyed, err := binary.Append(nil, binary.LittleEndian, s.live.Logs.Keyed(hashes))
	return replyWith(api.Hashes{Hashes: keyed}, err)
}
