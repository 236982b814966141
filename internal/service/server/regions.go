package server

import (
	"context"
	"net/http"
	"time"

	"github.com/throng/throng/internal/api"
)

// InRegion is the part of a request that names its region. Huma fills only exported types.
type InRegion struct {
	Name string `path:"name"`
}

type regionList struct {
	Regions []api.Region `json:"regions"`
}

func (s *Server) listRegions(ctx context.Context, _ *struct{}) (*reply[regionList], error) {
	regions, err := s.live.Reports.Regions(ctx)
	return replyWith(regionList{regions}, err)
}

func (s *Server) getRegion(ctx context.Context, in *InRegion) (*reply[api.Region], error) {
	return replyWith(s.live.Reports.Region(ctx, in.Name))
}

type putRegionRequest struct {
	InRegion
	RawBody []byte
}

func (s *Server) putRegion(ctx context.Context, in *putRegionRequest) (*reply[api.Region], error) {
	if err := s.live.Regions.Put(ctx, in.Name, in.RawBody); err != nil {
		return nil, err
	}
	s.log.Info("set a region", "region", in.Name)
	return replyWith(s.live.Reports.RegionNow(ctx, in.Name))
}

func (s *Server) deleteRegion(_ context.Context, in *InRegion) (*struct{}, error) {
	// Overwriting years of events takes longer than a request may, and must not stop half-way.
	ctx, cancel := context.WithTimeout(s.stopping, time.Hour)
	defer cancel()
	err := s.live.Regions.Delete(ctx, in.Name)
	if err == nil {
		s.log.Info("deleted a region", "region", in.Name)
	}
	return &struct{}{}, err
}

type watermarkRequest struct {
	InRegion
	Body api.Watermark
}

func (s *Server) watermark(ctx context.Context, in *watermarkRequest) (*reply[api.Watermark], error) {
	return replyWith(s.live.Logs.Watermark(ctx, in.Name, in.Body))
}

type health struct {
	Status string `json:"status"`
}

// healthTime is shorter than most load balancers wait.
const healthTime = 3 * time.Second

func (s *Server) health(ctx context.Context, _ *struct{}) (*reply[health], error) {
	ctx, cancel := context.WithTimeout(ctx, healthTime)
	defer cancel()
	if err := s.live.Check(ctx); err != nil { // anyone may ask, so the cause goes only to the log
		s.log.Warn("the health check failed", "error", err)
		return nil, refusal(http.StatusServiceUnavailable, "posts cannot be stored; the log says why")
	}
	return replyWith(health{"ok"}, nil)
}
