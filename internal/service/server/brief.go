package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/brief"
)

var briefForms = map[string]struct {
	mediaType string
	write     func(brief.Brief, io.Writer) error
}{
	"text":     {"text/plain; charset=utf-8", brief.Brief.WriteText},
	"markdown": {"text/markdown; charset=utf-8", brief.Brief.WriteMarkdown},
	"html":     {"text/html; charset=utf-8", brief.Brief.WriteHTML},
	"json":     {mediaJSON, func(b brief.Brief, w io.Writer) error { return json.NewEncoder(w).Encode(b) }},
}

type briefRequest struct {
	InRegion
	Since  string `query:"since" default:"7d" doc:"A length such as 24h, or a local date or time"`
	Until  string `query:"until" doc:"A local date or time. By default the present"`
	Format string `query:"format" default:"json" enum:"json,text,markdown,html"`
	Unit   string `query:"unit" maxLength:"40" doc:"What to call the things that are counted, such as trips"`
}

type briefReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (r routes) addBrief() {
	content := map[string]*huma.MediaType{}
	for _, form := range briefForms {
		content[form.mediaType] = &huma.MediaType{}
	}
	typed(r, huma.Operation{
		OperationID: "get-brief", Method: http.MethodGet, Path: regionPath + "/brief", Summary: "Get one page on a period of the last ten weeks",
		Responses: map[string]*huma.Response{"200": {Description: "As from the command brief", Content: content}},
	}, r.brief)
}

func (s *Server) brief(ctx context.Context, in *briefRequest) (*briefReply, error) {
	result, err := s.live.Reports.Brief(ctx, in.Name, in.Since, in.Until)
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	form := briefForms[in.Format]
	err = form.write(brief.New(&result, in.Unit, ""), &body)
	return &briefReply{form.mediaType, body.Bytes()}, err
}
