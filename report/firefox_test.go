package report

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/throng/throng/internal/testkit/datasets"
)

// firefoxDriver works the report in a frame and posts how far it came, so that Firefox needs no driver program.
const firefoxDriver = `<!doctype html><iframe src="/report" width="1100" height="760"></iframe><script>
const page = frames[0], one = selector => page.document.querySelector(selector), errors = [];
const until = async (what, test) => {
	for (const end = Date.now() + %d; !test(); await new Promise(next => setTimeout(next, 50))) {
		if (Date.now() > end) throw Error(what + " never came. The page reads:\n" + page.document.body.innerText);
	}
};
onload = async () => {
	page.addEventListener("error", ({ message }) => errors.push(message));
	page.addEventListener("unhandledrejection", ({ reason }) => errors.push(reason));
	const saved = [];
	page.HTMLAnchorElement.prototype.click = function() { saved.push(this.download.slice(-3)) };
	try {
		await until("the list", () => page.document.querySelectorAll(".event").length === 3);
		await until("the map", () => one(".map").getAttribute("aria-busy") === "false" && one(".pin"));
		one(".event").click();
		await until("the card", () => one(".detail")?.innerText.includes("Near Bellaire") && one(".detail canvas") && one(".pin.chosen"));
		one(".detail [name=PNG]").click();
		one(".save-map").click();
		await until("the figures", () => saved.join() === "png,png");
		one(".chip.lull").click();
		await until("the filter", () => one(".event").dataset.id === "storm" && !one(".detail"));
	} catch (error) {
		errors.push(error);
	}
	fetch("/done", { method: "POST", body: errors.join("\n") });
};
</script>`

// firefoxSettings send all that is not for this machine to the test's server, as a proxy that has nothing.
const firefoxSettings = `user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("ui.prefersReducedMotion", 1);
user_pref("webgl.force-enabled", true);
`

// newDisplay starts an X server with no screen, and returns its name. Headless, Firefox has no WebGL.
func newDisplay(t *testing.T) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // so that it removes its socket
	out := must(server.StdoutPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var number int
	if _, err := fmt.Fscan(out, &number); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(":", number)
}

func TestTheListTheCardAndTheMapWorkInFirefox(t *testing.T) {
	datasets.Long(t)
	for _, program := range []string{"firefox-esr", "Xvfb"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skipf("needs %s on PATH", program)
		}
	}
	display := newDisplay(t)
	page, done, routes := render(t, houstonPage(t), Options{Format: FormatHTML}), make(chan string, 1), http.NewServeMux()
	routes.HandleFunc("GET /drive", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, firefoxDriver, patience.Milliseconds()) })
	routes.HandleFunc("GET /report", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	routes.HandleFunc("POST /done", func(_ http.ResponseWriter, r *http.Request) { done <- string(must(io.ReadAll(r.Body))) })
	server, profile := httptest.NewServer(routes), t.TempDir()
	defer server.Close()
	settings := fmt.Appendf(nil, firefoxSettings, server.Listener.Addr().(*net.TCPAddr).Port)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), settings, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*patience)
	firefox := exec.CommandContext(ctx, "firefox-esr", "--no-remote", "--profile", profile, server.URL+"/drive")
	firefox.Env = append(os.Environ(), "HOME="+profile, "DISPLAY="+display)
	firefox.Stdout, firefox.WaitDelay = io.Discard, 10*time.Second // a pipe makes Wait wait for its children, which write to the profile
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case errors := <-done:
		if errors != "" {
			t.Error(errors)
		}
	case <-ctx.Done():
		t.Error("Firefox never answered")
	}
	stop()
	_ = firefox.Wait() // it has been killed
}
