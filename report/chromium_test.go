package report

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/throng/throng/internal/testkit/datasets"
)

// patience only ends a test that has already failed, so it is generous.
const patience = 60 * time.Second

// browser is a headless Chromium that can reach nothing but this machine. When its
// test ends, any console error or network request not taken from it is a failure.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu               sync.Mutex
	errors, requests []string
}

func newBrowser(t *testing.T, options ...chromedp.ExecAllocatorOption) *browser {
	t.Helper()
	if len(options) == 0 { // with WebGL, which the processor has to draw
		datasets.Long(t)
	}
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" || testing.Short() {
		t.Skip("needs chromium on PATH, and no -short")
	} else if err != nil {
		t.Fatal(err)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WindowSize(1100, 800), chromedp.WSURLReadTimeout(patience),
		chromedp.Env("TZ=Asia/Tokyo"), // the page must keep to the region's clock
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("enable-unsafe-swiftshader", true), // WebGL without a graphics card
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}, options)...)
	b := &browser{t: t}
	ctx, cancel := chromedp.NewContext(allocator, chromedp.WithListener(b.hear))
	b.ctx = ctx
	t.Cleanup(func() {
		cancel()
		stop()
		if errors, requests := b.take(); len(errors)+len(requests) > 0 {
			t.Errorf("console errors: %q\nnetwork requests: %q", errors, requests)
		}
	})
	still := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: still}); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		b.errors = append(b.errors, event.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		if event.Type == "error" {
			b.errors = append(b.errors, event.Args[0].Description+string(event.Args[0].Value))
		}
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" {
			b.errors = append(b.errors, event.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if scheme, _, _ := strings.Cut(event.Request.URL, ":"); !slices.Contains([]string{"file", "data", "blob"}, scheme) {
			b.requests = append(b.requests, event.Request.URL)
		}
	}
}

// take returns what has been heard, and forgets it.
func (b *browser) take() (errors, requests []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	errors, requests, b.errors, b.requests = b.errors, b.requests, nil, nil
	return errors, requests
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// open writes the document's page to a file and opens it.
func (b *browser) open(document Document, basemap string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(b.t, document, Options{Format: FormatHTML, Basemap: basemap})), 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// pointIn returns the point at shares of an element's width and height.
func (b *browser) pointIn(selector string, across, down float64) [2]float64 {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.querySelector(%q)`, selector))
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(
		`{ const box = document.querySelector(%q).getBoundingClientRect(); [box.x + %g * box.width, box.y + %g * box.height] }`,
		selector, across, down))))
}

// clickAt clicks a point of an element, whatever lies on top there.
func (b *browser) clickAt(selector string, across, down float64) {
	b.t.Helper()
	at := b.pointIn(selector, across, down)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]), chromedp.MouseClickXY(at[0], at[1]))
}

// await waits until a JavaScript expression is true.
func (b *browser) await(expression string) {
	b.t.Helper()
	wait := chromedp.Poll[bool]("Boolean("+expression+")", chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience))
	if _, err := chromedp.Run(b.ctx, wait); err != nil {
		text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.t.Fatalf("%s: %v\nThe page reads:\n%s", expression, err, text)
	}
}

// sees waits until the first element that matches shows each of the texts.
func (b *browser) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.await(fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, text))
	}
}

// lists waits until the list holds the events with these ids, in order.
func (b *browser) lists(ids string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(".event")].map(e => e.dataset.id).join(" ") === %q`, ids))
}

func (b *browser) mapIsDrawn() {
	b.t.Helper()
	b.await(`document.querySelector(".map")?.ariaBusy === "false"`)
}

// catchFiles keeps what the page saves from now on, in place of downloading it.
func (b *browser) catchFiles() {
	b.t.Helper()
	b.run(`window.saved = []; const blobs = new Map(), keep = URL.createObjectURL;
		URL.createObjectURL = blob => { const url = keep(blob); blobs.set(url, blob); return url };
		HTMLAnchorElement.prototype.click = function() { saved.push(blobs.get(this.href)) }`)
}

// saves presses a button, and returns the file that it gives. It must follow catchFiles.
func (b *browser) saves(selector string) []byte {
	b.t.Helper()
	b.run(`saved.length = 0; window.file = ""`)
	b.click(selector)
	b.await(`saved.length === 1`)
	b.run(`const reader = new FileReader(); reader.onload = () => file = reader.result.split(",")[1]; reader.readAsDataURL(saved[0])`)
	b.await(`file`)
	return must(base64.StdEncoding.DecodeString(must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("file")))))
}

func (b *browser) run(script string) {
	b.t.Helper()
	must(chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+script+"}; true")))
}
