package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/throng/throng"
)

// progressDelay keeps the bar from flashing up for quick work.
const progressDelay = 400 * time.Millisecond

// newProgress returns a reporter that tells a calling program, or draws a bar on stderr if
// that is a terminal, and is nil otherwise. Call stop before printing anything else; it clears the bar.
func newProgress(cmd *cobra.Command) (report throng.Progress, stop func()) {
	if bundleFolder(cmd) != "" {
		return tellProgress(cmd), func() {}
	}
	terminal, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return nil, func() {}
	}
	bar := &progressBar{terminal: terminal, started: time.Now()}
	return bar.report, bar.stop
}

type progressBar struct {
	terminal *os.File
	started  time.Time
	stage    atomic.Value // read by the goroutine that draws

	mu      sync.Mutex
	screen  *mpb.Progress
	bar     *mpb.Bar
	stopped bool
}

func (p *progressBar) report(stage string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped || time.Since(p.started) < progressDelay {
		return
	}
	p.stage.Store(stage)
	if p.bar == nil {
		p.screen = mpb.New(mpb.WithOutput(p.terminal), mpb.WithWidth(40))
		p.bar = p.screen.AddBar(0,
			mpb.PrependDecorators(decor.Any(func(decor.Statistics) string { return p.stage.Load().(string) })),
			mpb.AppendDecorators(decor.Percentage(), decor.Elapsed(decor.ET_STYLE_GO, decor.WCSyncSpace)))
	}
	p.bar.SetTotal(total, false)
	p.bar.SetCurrent(min(done, total))
}

func (p *progressBar) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil && !p.stopped {
		p.bar.Abort(true)
		p.screen.Wait()
	}
	p.stopped = true
}
