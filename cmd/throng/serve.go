package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throng/throng/internal/service/server"
	"github.com/throng/throng/internal/service/webhook"
)

const (
	viewerTokenVariable = "THRONG_VIEWER_TOKEN"
	authorKeyVariable   = "THRONG_AUTHOR_KEY"
	natsVariable        = "THRONG_NATS"
)

type serveFlags struct {
	options                       server.Options
	webhooks, feeds, logFormat    string
	maxBodyMiB                    uint16
	reserveMiB, memoryMiB, logMiB uint32
}

func newServeCommand() *cobra.Command {
	f := serveFlags{options: server.DefaultOptions()}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the live service: take posts, judge them, and raise alerts",
		Long: `Run the live service: an HTTP API that takes posts, a page, and alerts by
server-sent events and webhooks. Alone, it keeps everything in the data folder.
With --nats, any number of servers share the regions of one NATS cluster.

  ` + tokenVariable + `         the operator's token (default: made, and kept in DIR/token)
  ` + viewerTokenVariable + `  a token that can only look (default: in DIR/viewer-token)
  ` + authorKeyVariable + `    the key for hashing authors (default: made, and kept with the data)
  ` + natsVariable + `          as --nats, for an address that holds a password`,
		Example: `  throng serve --data /var/lib/throng --webhooks webhooks.json
  throng serve --feeds feeds.json
  throng serve --nats tls://nats1:4222,tls://nats2:4222 --nats-creds throng.creds`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	flags, o := cmd.Flags(), &f.options
	flags.StringVar(&o.Listen, "listen", o.Listen, "the `ADDRESS` to answer on")
	flags.StringVar(&o.Live.Dir, "data", "throng-data", "the `DIR` for the store and the tokens")
	flags.StringVar(&o.CertFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&o.KeyFile, "tls-key", "", "the PEM `FILE` of that certificate's key")
	flags.StringVar(&f.webhooks, "webhooks", "", "a JSON `FILE` that lists where alerts go")
	flags.StringVar(&f.feeds, "feeds", "", "a JSON `FILE` that lists the feeds to collect, and their regions")
	flags.StringVar(&o.PublicURL, "public-url", "", "the `URL` at which people open the page, for the links in alerts (default: as --listen)")
	flags.StringVar(&o.Basemap, "basemap", "", "the `URL` of a map to draw the page's events on")
	flags.IntVar(&o.Live.MaxRegions, "max-regions", o.Live.MaxRegions, "refuse to make more than `N` regions")
	flags.Uint16Var(&f.maxBodyMiB, "max-body", uint16(o.MaxBodyBytes>>20), "refuse a body of more than `MIB`, also once decompressed")
	flags.Uint32Var(&f.reserveMiB, "reserve", uint32(o.Live.Reserve>>20), "refuse posts when less than `MIB` of the disk is free")
	flags.Uint32Var(&f.memoryMiB, "memory", uint32(o.Live.Memory>>20), "aim to stay within `MIB`, by keeping some regions on disk between slots")
	flags.StringVar(&f.logFormat, "log-format", "text", "the `FORMAT` of the log: text or json")
	cluster := &o.Live.Cluster
	flags.StringVar(&cluster.URL, "nats", "", "join the NATS cluster at these comma-separated `URLS`")
	flags.StringVar(&cluster.CredentialsFile, "nats-creds", "", "a NATS credentials `FILE`")
	flags.StringVar(&cluster.CAFile, "nats-ca", "", "trust the certificates in this PEM `FILE` for NATS")
	flags.StringVar(&cluster.CertFile, "nats-cert", "", "the PEM `FILE` of a client certificate for NATS")
	flags.StringVar(&cluster.KeyFile, "nats-key", "", "the PEM `FILE` of that certificate's key")
	flags.IntVar(&cluster.Replicas, "replicas", cluster.Replicas, "keep `N` copies of each new stream in the cluster")
	flags.Uint32Var(&f.logMiB, "nats-log-size", 0, "reserve `MIB` for each new region's log (default: no limit, unless the account requires one)")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, _ []string) (err error) {
	options := f.options
	options.MaxBodyBytes, options.Live.Reserve = int64(f.maxBodyMiB)<<20, uint64(f.reserveMiB)<<20
	options.Live.Memory, options.Live.Cluster.LogBytes = uint64(f.memoryMiB)<<20, int64(f.logMiB)<<20
	options.Live.AuthorKey = os.Getenv(authorKeyVariable)
	options.Live.Cluster.URL = cmp.Or(options.Live.Cluster.URL, os.Getenv(natsVariable))
	if replicas := options.Live.Cluster.Replicas; replicas < 1 || replicas > 5 {
		return usagef("--replicas must be from 1 to 5")
	}
	if options.Live.MaxRegions < 1 || options.MaxBodyBytes == 0 {
		return usagef("--max-regions and --max-body must be 1 or more")
	}
	if address, err := url.Parse(options.PublicURL); options.PublicURL != "" && (err != nil || !isPageAddress(address)) {
		return usagef("--public-url must be an address such as https://throng.example.org")
	}
	if err := checkBasemap(options.Basemap); err != nil {
		return err
	}
	switch f.logFormat {
	case "text":
		options.Live.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	case "json":
		options.Live.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	default:
		return usagef("--log-format must be text or json")
	}
	if f.webhooks != "" {
		options.Webhooks, err = webhook.Load(f.webhooks)
		if err != nil {
			return err
		}
	}
	if f.feeds != "" {
		options.Feeds, err = loadFeeds(f.feeds)
		if err != nil {
			return err
		}
	}
	options.Tokens, err = loadTokens(cmd.Context(), options.Live.Dir, options.Live.Log)
	if err != nil {
		return err
	}
	s, err := server.Open(cmd.Context(), options)
	if err != nil {
		return err
	}
	if os.Getenv(viewerTokenVariable) == "" { // only now, since the folder may have been another server's
		path := filepath.Join(options.Live.Dir, "viewer-token")
		if err := keepToken(cmd.Context(), path, options.Tokens.Viewer); err != nil {
			return err
		}
		options.Live.Log.Info("the viewers' token is in a file", "path", path)
	}
	return s.Serve(cmd.Context())
}

func isPageAddress(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" && address.User == nil && address.RawQuery+address.Fragment == ""
}

// loadTokens takes each token from the environment. Failing that, it keeps the operator's in the folder, and derives the viewers'.
func loadTokens(ctx context.Context, dir string, log *slog.Logger) (server.Tokens, error) {
	tokens := server.Tokens{Operator: os.Getenv(tokenVariable), Viewer: os.Getenv(viewerTokenVariable)}
	if tokens.Operator == "" {
		path := filepath.Join(dir, "token")
		stored, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return tokens, err
		}
		tokens.Operator = cmp.Or(strings.TrimSpace(string(stored)), rand.Text())
		if err := keepToken(ctx, path, tokens.Operator); err != nil {
			return tokens, err
		}
		log.Info("the operator's token is in a file", "path", path)
	}
	tokens.Viewer = cmp.Or(tokens.Viewer, server.ViewerToken(tokens.Operator))
	if tokens.Viewer == tokens.Operator {
		return tokens, usagef("%s must differ from the operator's token", viewerTokenVariable)
	}
	return tokens, nil
}

func keepToken(ctx context.Context, path, token string) error {
	if stored, _ := os.ReadFile(path); strings.TrimSpace(string(stored)) == token {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return writeWhole(ctx, path, 0o600, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, token)
		return err
	})
}
