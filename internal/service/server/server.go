// Package server is the HTTP face of the live service: its API, page, metrics and webhooks.
package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/throng/throng/internal/service/feeds"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/internal/service/webhook"
)

const (
	maxConnections = 4096
	// A client has this long to send its headers, and to send or take one body or one piece of a stream.
	headerTime, bodyTime = 10 * time.Second, time.Minute
	// storeTime is how long a request waits for the store. It outlasts the election of a leader.
	storeTime = 20 * time.Second
	// drainTime is how long requests may go on once the server is told to stop.
	drainTime = 10 * time.Second
)

// Options are a server's settings.
type Options struct {
	Listen            string
	CertFile, KeyFile string
	Tokens            Tokens
	Live              live.Options
	Webhooks          []*webhook.Hook
	Feeds             []feeds.Feed
	Basemap           string
	// PublicURL is where people open the page, for the links in alerts. By default it is where the server listens.
	PublicURL string

	// MaxBodyBytes bounds a request's posts, both as sent and decompressed.
	MaxBodyBytes int64
	// MaxUploads and MaxStreams bound the requests with posts, and the event streams and exports, at one time.
	MaxUploads, MaxStreams int
}

// DefaultOptions lack only the tokens and the folder.
func DefaultOptions() Options {
	return Options{
		Listen: "127.0.0.1:8080", Live: live.DefaultOptions(),
		MaxBodyBytes: 32 << 20, MaxUploads: max(16, 4*runtime.GOMAXPROCS(0)), MaxStreams: 512,
	}
}

// Server is a bound address and an open store.
type Server struct {
	options          Options
	log              *slog.Logger
	listener         net.Listener
	tls              *tls.Config
	live             *live.Service
	feeds            *feeds.Runner
	outboxes         []outbox
	metrics          *metrics
	uploads, streams gate
	// stopping ends the streams, which would otherwise hold up a shutdown.
	stopping context.Context
}

// Open binds the address and opens the store. Serve must follow.
func Open(ctx context.Context, options Options) (_ *Server, err error) {
	s := &Server{
		options: options, log: options.Live.Log,
		uploads: make(gate, options.MaxUploads), streams: make(gate, options.MaxStreams),
	}
	if options.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("loading the TLS certificate: %w", err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return nil, err
	}
	s.live, err = live.Open(ctx, options.Live)
	if err == nil {
		err = s.openOutboxes(ctx)
		if err != nil {
			s.live.Close()
		}
	}
	if err != nil {
		_ = s.listener.Close()
		return nil, err
	}
	s.feeds = feeds.New(s.live, options.Feeds, s.log)
	s.live.Worker.Beside = s.feeds.Collect
	s.metrics = newMetrics(s)
	return s, nil
}

// URL returns the address at which the server answers.
func (s *Server) URL() string {
	if s.tls != nil {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

func (s *Server) publicURL() string {
	if s.options.PublicURL != "" {
		return strings.TrimRight(s.options.PublicURL, "/")
	}
	bound := s.listener.Addr().(*net.TCPAddr)
	if host, err := os.Hostname(); err == nil && bound.IP.IsUnspecified() {
		return strings.Replace(s.URL(), bound.String(), net.JoinHostPort(host, strconv.Itoa(bound.Port)), 1)
	}
	return s.URL()
}

// Serve answers requests and judges regions until ctx ends. Then it finishes
// the requests in hand, takes snapshots, hands back its regions and closes the store.
func (s *Server) Serve(ctx context.Context) error {
	defer s.live.Close()
	var workers sync.WaitGroup
	defer workers.Wait()
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	workers.Go(func() { s.live.Worker.Run(working) })
	workers.Go(func() { s.feeds.MakeRegions(working) })
	for _, box := range s.outboxes {
		workers.Go(func() { s.deliver(working, box) })
	}

	s.stopping = ctx
	server := &http.Server{
		Handler: s.handler(), TLSConfig: s.tls, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTime, ReadTimeout: bodyTime, WriteTimeout: 2 * bodyTime, IdleTimeout: 2 * bodyTime, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- s.accept(server) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.log.Info("stopping")
	draining, cancel := context.WithTimeout(working, drainTime)
	defer cancel()
	if server.Shutdown(draining) != nil {
		return server.Close()
	}
	return nil
}

func (s *Server) accept(server *http.Server) error {
	s.log.Info("listening", "url", s.URL())
	listener := netutil.LimitListener(s.listener, maxConnections)
	if s.tls != nil {
		return server.ServeTLS(listener, "", "")
	}
	if !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		s.log.Warn("tokens and posts cross the network in the clear; set --tls-cert, or put a TLS proxy in front")
	}
	return server.Serve(listener)
}

// gate bounds how many requests of one kind are in hand.
type gate chan struct{}

// enter waits a moment for room, which smooths bursts. Call leave if it succeeds.
func (g gate) enter() bool {
	select {
	case g <- struct{}{}:
		return true
	case <-time.After(time.Second):
		return false
	}
}

func (g gate) leave() { <-g }
