package server

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/throng/throng/internal/api"
)

// scrapeTime is under the ten seconds that Prometheus waits.
const scrapeTime = 5 * time.Second

// metrics are this process's own counts.
type metrics struct {
	registry   *prometheus.Registry
	requests   *prometheus.HistogramVec
	accepted   prometheus.Counter
	skipped    *prometheus.CounterVec
	deliveries *prometheus.CounterVec
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), storeCollector{s})
	add := promauto.With(registry)
	return &metrics{
		registry: registry,
		requests: add.NewHistogramVec(prometheus.HistogramOpts{Name: "throng_http_request_duration_seconds", Help: "Requests answered."}, []string{"route", "code"}),
		accepted: add.NewCounter(prometheus.CounterOpts{Name: "throng_posts_accepted_total", Help: "Posts acknowledged by this process."}),
		skipped:  add.NewCounterVec(prometheus.CounterOpts{Name: "throng_rows_skipped_total", Help: "Rows left out."}, []string{"reason"}),
		deliveries: add.NewCounterVec(prometheus.CounterOpts{
			Name: "throng_webhook_attempts_total", Help: "Attempts that were delivered, failed or abandoned.",
		}, []string{"webhook", "outcome"}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) measure(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerDuration(m.requests, next,
		promhttp.WithLabelFromRequest("route", func(r *http.Request) string { return r.Pattern }))
}

func (m *metrics) count(receipt api.Receipt) {
	m.accepted.Add(float64(receipt.Accepted))
	for reason, rows := range receipt.Skipped {
		m.skipped.WithLabelValues(reason).Add(float64(rows))
	}
}

// storeCollector reads the store at each scrape, so every process gives the same figures for a region.
type storeCollector struct{ *Server }

func (storeCollector) Describe(chan<- *prometheus.Desc) {}

func (c storeCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTime)
	defer cancel()
	all := gauges{out: out}
	held, workers := c.live.Worker.Share()
	all.set("regions_held", "Regions that this process judges.", held)
	all.set("regions_parked", "Those of them that are out of memory between slots.", c.live.Worker.Parked())
	all.set("workers", "Processes at work.", workers)
	regions, err := c.live.Reports.Regions(ctx)
	all.set("store_up", "1 if the store answers and has space.", oneIf(err == nil && c.live.Check(ctx) == nil))
	for _, region := range regions {
		all.with("region", region.Name).describe(region)
	}
	collectors, _ := c.feeds.Health(ctx) // store_up tells of a failure
	for _, feed := range collectors {
		all.with("region", feed.Region).with("feed", feed.Name).set("collector_up", "1 if the feed's last poll got through, and it is not silent.", oneIf(feed.State == api.Collecting))
	}
	webhooks, _ := c.webhookHealth(ctx) // likewise
	for _, hook := range webhooks {
		g := all.with("webhook", hook.Name)
		g.set("webhook_pending", "Alerts still to be offered to a webhook.", hook.Pending)
		g.set("webhook_given_up", "Alerts that it never took, until they are cleared.", hook.GivenUp.Alerts)
		g.set("webhook_failing", "1 if the last attempt failed.", oneIf(hook.Reason != ""))
	}
}

type gauges struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (g gauges) with(label, value string) gauges {
	labels := prometheus.Labels{label: value}
	for label, value := range g.labels {
		labels[label] = value
	}
	return gauges{g.out, labels}
}

func (g gauges) set(name, help string, value int) {
	g.out <- prometheus.MustNewConstMetric(prometheus.NewDesc("throng_"+name, help, nil, g.labels), prometheus.GaugeValue, float64(value))
}

func (g gauges) describe(region api.Region) {
	g.set("region_posts", "Posts stored.", region.Posts)
	g.set("region_late_posts", "Posts that reached only the baseline.", region.Late)
	g.set("region_backlog", "Records that the region's owner has yet to take in.", region.Backlog)
	g.set("region_open_events", "Events that have not closed.", region.OpenEvents)
	g.set("region_problem", "1 if the region cannot be judged, or its log has holes.", oneIf(region.Problem != ""))
	g.set("region_watching", "1 if a crowd would raise an alert now.", oneIf(region.State == api.Watching))
	if region.JudgedUntil != nil {
		g.set("region_judged_until_seconds", "The Unix time up to which the region is judged.", int(region.JudgedUntil.Unix()))
	}
	for _, feed := range region.Feeds {
		g := g.with("source", feed.Source)
		g.set("feed_last_received_seconds", "The Unix time at which the source last sent a post.", int(feed.LastReceived.Unix()))
		g.set("feed_silent", "1 while the source is in a gap.", oneIf(!feed.SilentSince.IsZero()))
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
