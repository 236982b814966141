package server

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/page"
	"github.com/throng/throng/weather"
)

const (
	regionPath  = "/v1/regions/{name}"
	eventStream = "text/event-stream"
	mediaJSON   = "application/json"
	// maxSettingsBytes leaves room for thousands of places, and fits a NATS message.
	maxSettingsBytes = 800 << 10
)

// routes registers each route together with its description.
type routes struct {
	*Server
	mux *http.ServeMux
	api huma.API
}

func (s *Server) handler() http.Handler {
	config := huma.DefaultConfig("Throng", "1")
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil // its docs page loads from a CDN
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[weather.Observation](), reflect.TypeFor[observation]())
	mux := http.NewServeMux()
	r := routes{s, mux, humago.New(mux, config)}
	r.addRegions()
	r.addPosts()
	r.addPacks()
	r.addWeather()
	r.addEvents()
	r.addBrief()
	r.addDesk()
	typed(r, huma.Operation{
		OperationID: "health", Method: http.MethodGet, Path: "/healthz",
		Summary: "Say whether posts can be stored", Security: []map[string][]string{{}},
	}, s.health)
	mux.Handle("GET /metrics", s.metrics.handler())
	mux.Handle("GET /{$}", page.Live(s.options.Basemap))
	return s.metrics.measure(s.guard(mux))
}

// schemaName tells apart two types of one name, on which huma panics.
func schemaName(t reflect.Type, hint string) string {
	if t == reflect.TypeFor[event.Entry]() {
		return "PlannedEntry"
	}
	return huma.DefaultSchemaNamer(t, hint)
}

func (r routes) addRegions() {
	typed(r, huma.Operation{OperationID: "list-regions", Method: http.MethodGet, Path: "/v1/regions", Summary: "List the regions"}, r.listRegions)
	typed(r, huma.Operation{OperationID: "get-region", Method: http.MethodGet, Path: regionPath, Summary: "Get a region's settings and progress"}, r.getRegion)
	typed(r, huma.Operation{OperationID: "get-form", Method: http.MethodGet, Path: regionPath + "/form", Summary: "Get a region's stations, and the changes in the form of its feed"}, r.form)
	typed(r, huma.Operation{
		OperationID: "put-region", Method: http.MethodPut, Path: regionPath, MaxBodyBytes: maxSettingsBytes,
		Summary: "Make a region, or change the given settings of one",
	}, r.putRegion)
	settings := *r.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.Settings](), false, "")
	settings.Required = nil
	r.api.OpenAPI().Paths[regionPath].Put.RequestBody.Content = map[string]*huma.MediaType{mediaJSON: {Schema: &settings}}
	typed(r, huma.Operation{OperationID: "delete-region", Method: http.MethodDelete, Path: regionPath, Summary: "Delete a region with its posts and events"}, r.deleteRegion)
}

func (r routes) addPosts() {
	r.raw(huma.Operation{
		OperationID: "add-posts", Method: http.MethodPost, Path: regionPath + "/posts",
		Summary: "Store posts; the answer comes once they are durable",
		Parameters: []*huma.Param{
			param("path", "name", ""),
			param("header", "Idempotency-Key", "Requests with the same key and body count once"),
			param("query", "time_format", "As the flag --time-format"),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{api.CSV: {}, api.JSONLines: {}, api.Packed: {}}},
		Responses:   answers[api.Receipt](r, mediaJSON),
	}, r.addPostsTo)
	r.raw(huma.Operation{
		OperationID: "export-posts", Method: http.MethodGet, Path: regionPath + "/posts", Summary: "Get the stored posts, one on each line",
		Parameters: []*huma.Param{param("path", "name", ""), param("query", "partial", "If true, a log with holes gives what is left")},
		Responses:  answers[exportedPost](r, api.JSONLines),
	}, r.export)
	typed(r, huma.Operation{
		OperationID: "watermark", Method: http.MethodPost, Path: regionPath + "/watermark",
		Summary: "Say that all posts before a time are in", Middlewares: huma.Middlewares{assumeJSON},
	}, r.watermark)
}

func (r routes) addEvents() {
	typed(r, huma.Operation{
		OperationID: "list-events", Method: http.MethodGet, Path: regionPath + "/events", Middlewares: huma.Middlewares{r.streamIfAsked},
		Summary: "List a region's events, or with Accept: text/event-stream follow them as /v1/alerts does",
	}, r.listEvents)
	r.raw(huma.Operation{
		OperationID: "get-report", Method: http.MethodGet, Path: regionPath + "/report", Summary: "Get a region in the form of detect's JSON",
		Parameters: []*huma.Param{param("path", "name", ""), param("query", "event", "The id of an event to include in any case")},
		Responses:  answers[pageReport](r, mediaJSON),
	}, r.report)
	typed(r, huma.Operation{OperationID: "get-places", Method: http.MethodGet, Path: regionPath + "/places", Summary: "Get a region's events by place"}, r.places)
	typed(r, huma.Operation{OperationID: "get-forecast", Method: http.MethodGet, Path: regionPath + "/forecast", Summary: "Get the counts to expect"}, r.forecast)
	r.raw(huma.Operation{
		OperationID: "follow-alerts", Method: http.MethodGet, Path: "/v1/alerts", Summary: "Follow the alerts as server-sent events",
		Parameters: []*huma.Param{
			param("query", "region", "Only this region's"), param("query", "all", "If true, also the changes that are muted"),
			param("query", "novelty", "A list with commas. An event opens when it first has one of these novelties, and is told to its end"),
			param("header", "Last-Event-ID", "Go on after this id; 0 gives everything stored"),
		},
		Responses: answers[api.Alert](r, eventStream),
	}, r.follow)
}

// reply is the body of a typed route's answer.
type reply[T any] struct{ Body T }

func replyWith[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// typed adds a route whose request and answer huma checks and describes.
func typed[In, Out any](r routes, operation huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	huma.Register(r.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		ctx, cancel := context.WithTimeout(ctx, storeTime)
		defer cancel()
		out, err := handle(ctx, in)
		return out, r.explain(err)
	})
}

// raw adds a route that reads or writes its own body. It may return an error only before it writes.
func (r routes) raw(operation huma.Operation, handle func(http.ResponseWriter, *http.Request) error) {
	r.api.OpenAPI().AddOperation(&operation)
	r.mux.HandleFunc(operation.Method+" "+operation.Path, func(w http.ResponseWriter, request *http.Request) {
		if err := handle(w, request); err != nil {
			writeError(w, r.explain(err))
		}
	})
}

func param(in, name, description string) *huma.Param {
	return &huma.Param{In: in, Name: name, Description: description, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString}}
}

func answers[T any](r routes, mediaType string) map[string]*huma.Response {
	schemas := r.api.OpenAPI().Components.Schemas
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: schemas.Schema(t, true, "")}}
	}
	return map[string]*huma.Response{
		"200":     {Description: "OK", Content: content(mediaType, reflect.TypeFor[T]())},
		"default": {Description: "Error", Content: content("application/problem+json", reflect.TypeFor[huma.ErrorModel]())},
	}
}

// assumeJSON spares the users of curl -d a header.
func assumeJSON(ctx huma.Context, next func(huma.Context)) {
	request, _ := humago.Unwrap(ctx)
	request.Header.Set("Content-Type", mediaJSON)
	next(ctx)
}

func (s *Server) streamIfAsked(ctx huma.Context, next func(huma.Context)) {
	if request, w := humago.Unwrap(ctx); !strings.Contains(ctx.Header("Accept"), eventStream) {
		next(ctx)
	} else if err := s.follow(w, request); err != nil {
		writeError(w, s.explain(err))
	}
}
