package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/service/live"
)

// refusal is an error as the client gets it, in the form of RFC 9457.
func refusal(status int, detail string) error {
	err := huma.NewError(status, detail)
	if status == http.StatusTooManyRequests || status >= 500 {
		return huma.ErrorWithHeaders(err, http.Header{"Retry-After": {"1"}})
	}
	return err
}

// explain gives an error its status.
func (s *Server) explain(err error) error {
	if err == nil || errors.As(err, new(huma.StatusError)) {
		return err
	}
	for kind, status := range map[error]int{
		live.ErrInvalid: http.StatusBadRequest, live.ErrNotFound: http.StatusNotFound, live.ErrConflict: http.StatusConflict,
		live.ErrLost: http.StatusConflict, live.ErrBusy: http.StatusTooManyRequests, live.ErrDiskFull: http.StatusInsufficientStorage,
	} {
		if errors.Is(err, kind) {
			return refusal(status, err.Error())
		}
	}
	if !errors.Is(err, context.Canceled) {
		s.log.Error("a request failed", "error", err)
	}
	return refusal(http.StatusServiceUnavailable, "the store is not available: "+err.Error())
}

// writeError sends a refusal from outside the typed routes.
func writeError(w http.ResponseWriter, err error) {
	if extra, ok := errors.AsType[huma.HeadersError](err); ok {
		w.Header().Set("Retry-After", extra.GetHeaders().Get("Retry-After"))
	}
	problem, _ := errors.AsType[huma.StatusError](err)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem) // the client may have gone
}
