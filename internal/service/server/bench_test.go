//go:build unix

package server

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/simulate"
)

// The servers here are processes that sync every write. TMPDIR must be on a real disk.

func cityOf(b *testing.B, days, postsPerDay int) throng.Region {
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay = days, postsPerDay
	return simulated(b, "town", options)
}

// BenchmarkIngest sends a million posts, with ids, authors, tags and text, in
// batches of 1,000 over four connections, and counts until the last acknowledgement.
func BenchmarkIngest(b *testing.B) {
	const batchSize = 1000
	city := cityOf(b, 50, 20_000)
	for i := range city.Posts.Len() {
		city.Posts.ID = append(city.Posts.ID, uint64(i+1)*0x9e3779b97f4a7c15)
	}
	asCSV := func(posts *throng.Posts) (body []byte) {
		var plain bytes.Buffer
		must(0, (&simulate.Simulation{Posts: posts, Zone: city.Zone}).WriteCSV(b.Context(), &plain))
		header, rows, _ := bytes.Cut(plain.Bytes(), []byte("\n"))
		body = fmt.Appendf(nil, "id,%s\n", header)
		for i, row := range slices.Collect(bytes.Lines(rows)) {
			body = fmt.Appendf(body, "%d,%s", posts.ID[i], row)
		}
		return body
	}
	for _, form := range []struct {
		name, contentType string
		encode            func(*throng.Posts) []byte
	}{{"csv", api.CSV, asCSV}, {"packed", api.Packed, pack.Encode}} {
		b.Run(form.name, func(b *testing.B) {
			var batches []client.Batch
			for from := 0; from+batchSize <= city.Posts.Len(); from += batchSize {
				batches = append(batches, client.Batch{ContentType: form.contentType, Body: form.encode(city.Posts.Slice(from, from+batchSize))})
			}
			var took, cpu time.Duration
			var stored int64
			for b.Loop() {
				server, s := alone(b)
				running := server.start(b)
				s.makeTown()
				took += sendAll(b, s, batches)
				if got := s.settled("town").Posts; got != len(batches)*batchSize {
					b.Fatalf("the server has %d posts, not %d", got, len(batches)*batchSize)
				}
				running.end(syscall.SIGKILL)
				cpu += running.ProcessState.UserTime() + running.ProcessState.SystemTime()
				stored += sizeOf(filepath.Join(server.Dir, "jetstream", "$G", "streams", "THRONG_LOG_town"))
			}
			posts := float64(b.N * len(batches) * batchSize)
			b.ReportMetric(posts/took.Seconds(), "posts/s")
			b.ReportMetric(posts/cpu.Seconds(), "posts/server-cpu-s")
			b.ReportMetric(float64(stored)/posts, "stored-bytes/post")
		})
	}
}

func sendAll(b *testing.B, s site, batches []client.Batch) time.Duration {
	var senders errgroup.Group
	senders.SetLimit(4)
	began := time.Now()
	for _, batch := range batches {
		senders.Go(func() error {
			_, err := s.Send(b.Context(), "town", batch)
			return err
		})
	}
	must(0, senders.Wait())
	return time.Since(began)
}

func sizeOf(dir string) (size int64) {
	must(0, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			size += must(entry.Info()).Size()
		}
		return err
	}))
	return size
}

// BenchmarkAlert runs the ninth week of a city slot by slot, and measures from
// the sending of a watermark until its last alert has come as a server-sent event.
func BenchmarkAlert(b *testing.B) {
	city := cityOf(b, 63, 20_000)
	due := map[int64]int{}
	for _, change := range changesOf(b, city) {
		due[change.At.Unix()]++
	}
	var delays []time.Duration
	for b.Loop() {
		server, s := alone(b)
		server.start(b)
		past := upTo(city, 8, 9)
		s.push(past, push.Options{History: true})
		news := s.stream("/v1/alerts")
		for slot := endOf(past); slot.Before(endOf(city)); slot = slot.Add(throng.Slot) {
			end := slot.Add(throng.Slot)
			must(s.SendPosts(b.Context(), "town", "", city.Posts.Between(slot.Unix(), end.Unix())))
			if due[end.Unix()] > 0 {
				s.settled("town") // as it would be after a quarter of an hour
			}
			began := time.Now()
			must(0, s.Watermark(b.Context(), "town", api.Watermark{Time: end}))
			if len(news.take(due[end.Unix()])) > 0 {
				delays = append(delays, time.Since(began))
			}
		}
	}
	slices.Sort(delays)
	b.ReportMetric(float64(len(delays)), "alerts")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "worst-ms")
}

// BenchmarkRestart kills a server that has just taken 4.3 million posts, and
// measures from the start of a new one until it has judged the next slot.
func BenchmarkRestart(b *testing.B) {
	city := cityOf(b, 190, 22_700)
	var pushing, worst time.Duration
	for b.Loop() {
		server, s := alone(b)
		running, began := server.start(b), time.Now()
		s.push(city, push.Options{})
		pushing += time.Since(began)
		running.end(syscall.SIGKILL)

		began = time.Now()
		server.start(b)
		next := endOf(city).Add(throng.Slot)
		must(0, s.Watermark(b.Context(), "town", api.Watermark{Time: next}))
		if got := s.settled("town"); !got.JudgedUntil.Equal(next) || got.Posts != city.Posts.Len() {
			b.Fatalf("after the restart: %+v", got)
		}
		worst = max(worst, time.Since(began))
	}
	b.ReportMetric(float64(city.Posts.Len()), "posts")
	b.ReportMetric(pushing.Seconds()/float64(b.N), "push-s")
	b.ReportMetric(worst.Seconds(), "restart-s")
}
