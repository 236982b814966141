package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"net/http"
	"strings"
)

// Tokens are the bearer tokens. An operator may do everything; a viewer may read all but the posts.
type Tokens struct{ Operator, Viewer string }

// ViewerToken derives a viewer's token from the operator's, so that all the processes of a cluster agree on it.
func ViewerToken(operator string) string {
	mac := hmac.New(sha256.New, []byte(operator))
	mac.Write([]byte("throng viewer"))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20])
}

type role int

const (
	anyone role = iota
	viewer
	operator
)

func (t Tokens) roleOf(authorization string) role {
	scheme, token, _ := strings.Cut(authorization, " ")
	given := sha256.Sum256([]byte(token)) // equal lengths, so that the comparison's time tells nothing
	is := func(known string) bool {
		sum := sha256.Sum256([]byte(known))
		return hmac.Equal(given[:], sum[:])
	}
	switch {
	case token == "" || !strings.EqualFold(scheme, "Bearer"):
		return anyone
	case is(t.Operator):
		return operator
	case is(t.Viewer):
		return viewer
	}
	return anyone
}

// roleFor returns who may use a route. One that is not listed is the operator's.
func roleFor(pattern string) role {
	switch pattern {
	case "GET /{$}", "GET /healthz", "GET /openapi.json":
		return anyone
	case "GET /metrics", "GET /v1/alerts", "GET /v1/regions", "GET " + regionPath, "GET " + regionPath + "/events", "GET " + regionPath + "/report",
		"GET /v1/status", "GET /v1/shift", "GET /v1/changes", "GET " + eventPath, "GET " + regionPath + "/places", "GET " + regionPath + "/forecast", "GET " + regionPath + "/form",
		"GET " + regionPath + "/brief", "GET " + weatherPath, "":
		return viewer // the empty pattern is the answer 404 or 405
	}
	return operator
}

func (s *Server) guard(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, r.Pattern = mux.Handler(r)
		switch has := s.options.Tokens.roleOf(r.Header.Get("Authorization")); {
		case has >= roleFor(r.Pattern):
			mux.ServeHTTP(w, r)
		case has == anyone:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeError(w, refusal(http.StatusUnauthorized, "send a valid token in the header Authorization: Bearer TOKEN"))
		default:
			writeError(w, refusal(http.StatusForbidden, "a viewer's token does not allow this"))
		}
	})
}
