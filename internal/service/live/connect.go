package live

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// openingTime allows for a cluster that is still electing.
const openingTime = time.Minute

// openStore starts the embedded JetStream or joins a cluster, and makes the streams that all regions share.
func openStore(ctx context.Context, name string, options Options) (_ *store, err error) {
	s := &store{replicas: options.Cluster.Replicas}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if options.Cluster.URL == "" {
		s.replicas = 1
		s.embedded, err = startEmbedded(options)
		if err != nil {
			return nil, err
		}
	}
	s.conn, err = nats.Connect(options.Cluster.URL, s.connectOptions(name, options.Cluster, options.Log)...)
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	s.js, _ = jetstream.New(s.conn) // only an option can fail
	if err := checkVersion(s.conn.ConnectedServerVersion()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openingTime)
	defer cancel()
	s.quota, err = s.findQuota(ctx, options.Cluster.LogBytes)
	if err != nil {
		return nil, err
	}
	return s, s.createShared(ctx)
}

// checkVersion refuses a NATS server that would take a pinned consumer for a plain one, and give a region to every worker in turn.
func checkVersion(version string) error {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // what cannot be read counts as old
	if slices.Compare([]int{major, minor}, []int{2, 11}) < 0 {
		return fmt.Errorf("the NATS server is version %s, and Throng needs 2.11 or later", version)
	}
	return nil
}

func (s *store) connectOptions(name string, cluster Cluster, log *slog.Logger) []nats.Option {
	options := []nats.Option{
		nats.Name("throng " + name), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		// A write that has timed out is retried by its sender, so none is kept for later.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("lost the connection to NATS", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("connected to NATS again") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS reports a fault", "error", err) }),
	}
	if s.embedded != nil {
		return append(options, nats.InProcessServer(s.embedded))
	}
	// The default takes minutes to notice a node that lost power.
	options = append(options, nats.PingInterval(2*time.Second))
	if cluster.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(cluster.CredentialsFile))
	}
	if cluster.CAFile != "" {
		options = append(options, nats.RootCAs(cluster.CAFile))
	}
	if cluster.CertFile != "" {
		options = append(options, nats.ClientCert(cluster.CertFile, cluster.KeyFile))
	}
	return options
}

func (s *store) close() {
	if s.conn != nil {
		s.conn.Close()
	}
	if s.embedded != nil {
		s.embedded.stop()
	}
}

func (s *store) check(ctx context.Context) error {
	if err := s.writable(); err != nil {
		return err
	}
	_, err := s.last(ctx, stateStream, keySubject)
	if err == nil && s.conn.IsConnected() { // perhaps to another node by now
		err = checkVersion(s.conn.ConnectedServerVersion())
	}
	return err
}

func (s *store) writable() error {
	if s.embedded == nil {
		return nil
	}
	return s.embedded.writable()
}
